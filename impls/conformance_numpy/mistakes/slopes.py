"""The ways to vary an element-wise layer, whose gradient is the top's diff times a slope."""

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import diff_of, golden
from conformance_numpy.mistakes.answers import with_bottom_diffs, with_top


def curve(call: Call, top: Array, slope: Array | float) -> Outputs:
    """The answer of a port that computes another function, which has this slope."""
    gradients = None if call.top_diffs is None else [np.asarray(call.top_diffs[0] * slope, np.float32)]
    return Outputs([np.asarray(top, np.float32)], gradients)


def with_slope(call: Call, slope: Array | float, where: Array | bool = True) -> Outputs:
    """Caffe's top with another slope, everywhere or in some places."""
    diff = diff_of(call)
    return with_bottom_diffs(golden(call), lambda gradient: np.where(where, diff * slope, gradient))


def with_slope_at_zero(call: Call, slope: Array | float) -> Outputs:
    return with_slope(call, slope, where=call.bottoms[0] == 0)


def with_nan_where(call: Call, where: Array) -> Outputs:
    """Caffe's answer with NaN in some places of the top, and so of the gradient."""
    answer = golden(call)
    answer = with_top(answer, np.where(where, np.nan, answer.tops[0]))
    return with_bottom_diffs(answer, lambda gradient: np.where(where, np.nan, gradient))


def overflows(exponent: Array) -> Array:
    """Where the exponential is infinite in float32."""
    return np.isinf(np.exp(exponent))
