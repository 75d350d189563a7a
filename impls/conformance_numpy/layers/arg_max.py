import numpy as np

from conformance.layers.bvlc.arg_max import ArgMax
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def best_indices(values: Array, k: int) -> Array:
    """The indices of the k largest along axis 1 of three, best first. A tie goes to the higher index."""
    outer, count, inner = values.shape
    if k == 1:
        indices = np.arange(count, dtype=np.min_scalar_type(count))[:, None]
        return ((values == values.max(1, keepdims=True)) * indices).max(1, keepdims=True)
    # Cut a row into parts: only the values that reach the k-th best of their maxima need sorting.
    rows, parts = values.transpose(0, 2, 1).reshape(-1, count), min(2 * k, count)
    bar = np.sort(np.maximum.reduceat(rows, np.arange(parts) * count // parts, 1))[:, -k, None]
    row, index = np.divmod(np.flatnonzero(rows >= bar), count)
    ascending = index[np.lexsort((rows[row, index], row))]  # Stable, so the higher of tied indices comes last.
    ends = np.bincount(row).cumsum()
    return ascending[ends.reshape(outer, 1, inner) - 1 - np.arange(k)[:, None]]


def run(layer: ArgMax, bottom: Array) -> Pass:
    values = bottom.reshape(layer.folded)
    indices = best_indices(values, layer.top_k)
    parts = [indices.astype(bottom.dtype)] if layer.gives_indices else []
    if layer.gives_values:
        parts.append(np.take_along_axis(values, indices, 1))
    return [np.concatenate(parts, 1).reshape(layer.top_shapes[0])], None
