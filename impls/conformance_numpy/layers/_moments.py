"""Statistics that BatchNorm and MVN share. Values are folded to (outer, groups, inner)."""

import numpy as np

from conformance.schema.blobs import Array


def group_mean(values: Array, factors: Array | None = None) -> Array:
    """The mean of each group's values, or of their products with `factors`, in the shape (groups, 1)."""
    outer, _, inner = values.shape
    sums = np.einsum("ogi->og", values) if factors is None else np.einsum("ogi,ogi->og", values, factors)
    means = sums.sum(axis=0, dtype=np.float64) / (outer * inner)
    return means.astype(values.dtype)[:, None]


def normalization_gradient(top: Array, diff: Array, divisor: Array) -> Array:
    """(diff - mean(diff) - top * mean(diff * top)) / divisor."""
    gradient = diff - group_mean(diff)
    gradient -= top * group_mean(diff, top)
    gradient /= divisor
    return gradient
