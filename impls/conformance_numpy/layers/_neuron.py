"""Arithmetic that several element-wise layers share."""

import numpy as np

from conformance.schema.blobs import Array


def affine(x: Array, scale: float, shift: float) -> Array:
    """scale * x + shift. Caffe skips a step that changes nothing, which keeps the sign of a zero."""
    scaled = x if scale == 1 else x * scale
    return scaled + shift if shift else scaled


def logistic(x: Array) -> Array:
    total = np.exp(-x)
    total += 1
    return 1 / total


def rectified(x: Array, slope: Array | float) -> Array:
    top = np.minimum(x, 0)
    top *= slope
    top += np.maximum(x, 0)
    return top


def rectified_gradient(x: Array, slope: Array | float, diff: Array) -> Array:
    """diff * ((x > 0) + slope * (x <= 0)). Neither holds for NaN, and a mask multiplies: it does not select."""
    gradient = np.multiply(x <= 0, slope, dtype=x.dtype)
    gradient += x > 0
    gradient *= diff
    return gradient
