"""Statistics of groups of values that are folded to (outer, groups, inner)."""

import numpy as np

from conformance.schema.blobs import Array


def group_mean(values: Array, other: Array | None = None) -> Array:
    """The mean of each group, or of its products with `other`, as a column."""
    sums = np.einsum("ogi->og", values) if other is None else np.einsum("ogi,ogi->og", values, other)
    return (sums.sum(0, np.float64) / values[:, 0].size).astype(values.dtype)[:, None]


def normalization_gradient(top: Array, diff: Array, divisor: Array) -> Array:
    """(diff - mean(diff) - top * mean(diff * top)) / divisor."""
    diff = diff.reshape(top.shape)
    gradient = top * -group_mean(diff, top)
    gradient += diff
    gradient -= group_mean(diff)
    gradient /= divisor
    return gradient
