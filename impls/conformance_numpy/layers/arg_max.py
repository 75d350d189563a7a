import numpy as np

from conformance.backend import Array
from conformance.layers.arg_max import ArgMax
from conformance_numpy.layers import Pass


def best_indices(values: Array, k: int) -> Array:
    """The indices of the k largest along axis 1 of three, best first. A tie goes to the higher index."""
    outer, count, inner = values.shape
    if k == 1:
        indices = np.arange(count, dtype=np.min_scalar_type(count))[:, None]
        return ((values == values.max(1, keepdims=True)) * indices).max(1, keepdims=True)
    # Only the values that reach the k-th largest of their row need sorting.
    rows = values.transpose(0, 2, 1).reshape(-1, count)
    row, index = np.divmod(np.flatnonzero(rows >= np.partition(rows, -k)[:, -k, None]), count)
    ranked = index[np.lexsort((-index, -rows[row, index], row))]
    starts = np.searchsorted(row, np.arange(len(rows)))
    return ranked[starts.reshape(outer, 1, inner) + np.arange(k)[:, None]]


def run(layer: ArgMax, bottom: Array) -> Pass:
    values = bottom.reshape(layer.folded)
    indices = best_indices(values, layer.top_k)
    parts = [indices.astype(bottom.dtype)] if layer.gives_indices else []
    if layer.gives_values:
        parts.append(np.take_along_axis(values, indices, 1))
    return [np.concatenate(parts, 1).reshape(layer.top_shapes[0])], None
