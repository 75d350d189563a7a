"""ArgMax finds the `top_k` largest values, best first. It has no backward pass.

Of equal values, the one with the higher index comes first. Indices are returned as floats.

With an `axis`, the search runs along that axis, and `out_max_val` gives the values instead of their indices. Without
one, it runs over each flattened item, and `out_max_val` gives the indices followed by the values.
"""

import numpy as np

from conformance.layers.bvlc.arg_max import ArgMax
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def best_indices(values: Array, k: int) -> Array:
    """The indices of the k largest values along the middle axis of three."""
    if k == 1:  # The highest index that holds the maximum, which needs no sort.
        is_best = values == values.max(axis=1, keepdims=True)
        indices = np.arange(values.shape[1], dtype=np.int32)[:, None]
        return np.where(is_best, indices, 0).max(axis=1, keepdims=True)
    # The order of the values below the k-th largest does not matter, and they sort far faster once they are all equal.
    kth_largest = np.partition(values, -k, axis=1)[:, [-k]]
    candidates = np.where(values < kth_largest, -np.inf, values)
    ascending = np.argsort(candidates, axis=1, kind="stable")  # Equal values stay in the order of their indices.
    return np.flip(ascending, axis=1)[:, :k]


def run(layer: ArgMax, bottom: Array) -> Pass:
    values = bottom.reshape(layer.folded)
    indices = best_indices(values, layer.top_k)
    parts = []
    if layer.gives_indices:
        parts.append(indices.astype(bottom.dtype))
    if layer.gives_values:
        parts.append(np.take_along_axis(values, indices, axis=1))
    return [np.concatenate(parts, axis=1).reshape(layer.top_shapes[0])], None
