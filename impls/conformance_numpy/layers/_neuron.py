"""Arithmetic that several element-wise layers share."""

import numpy as np

from conformance.schema.blobs import Array


def times(factor: float, x: Array) -> Array:
    """factor * x, without a copy if the factor is 1."""
    return x if factor == 1 else factor * x


def affine(x: Array, scale: float, shift: float) -> Array:
    """scale * x + shift. Caffe does not add a shift of 0, so a negative zero keeps its sign."""
    return times(scale, x) + shift if shift else times(scale, x)


def raised(base: Array, power: float) -> Array:
    """base^power, as C's pow gives it.

    NumPy's is very slow on negative bases, and takes a square root for the power 0.5, which makes NaN of -inf. So the
    magnitude is raised, and the sign is settled afterwards.
    """
    if power == 1:
        return base
    if power == 2:
        return base * base
    result = np.asarray(np.abs(base) ** power)
    if power % 2 == 1:  # An odd power keeps the sign.
        return np.copysign(result, base)
    if power != np.floor(power):  # A fractional power of a finite negative number does not exist.
        result[(-np.inf < base) & (base < 0)] = np.nan
    return result


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def sign(x: Array) -> Array:
    """1 above zero, -1 below zero, and 0 for zero and for NaN."""
    return (x > 0).astype(np.int8) - (x < 0)


def positive_part(x: Array) -> Array:
    """max(x, 0), which is NaN for NaN."""
    return np.asarray(np.clip(x, 0, np.inf))


def negative_part(x: Array) -> Array:
    """min(x, 0), which is NaN for NaN."""
    return np.asarray(np.clip(x, -np.inf, 0))


def rectified(x: Array, slope: Array | float) -> Array:
    return negative_part(x) * slope + positive_part(x)


def rectified_gradient(x: Array, slope: Array | float, diff: Array) -> Array:
    """The diff where x is positive, and slope * diff elsewhere.

    Caffe multiplies by the two conditions and does not choose between them. Neither holds where x is NaN, and a slope
    that is not finite makes NaN even where x is positive.
    """
    return ((x <= 0) * np.asarray(slope, x.dtype) + (x > 0)) * diff
