"""The known mistakes in Sigmoid."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, overflows, with_nan_where, with_slope

mistake = Mistakes("Sigmoid", "sigmoid")


@mistake("saturation", "it gives NaN where exp(x) overflows; Caffe gives 1")
def quotient_of_exponentials(call: Call) -> Outputs:
    return with_nan_where(call, overflows(call.bottoms[0]))


@mistake("saturation", "its gradient is NaN where exp(-x) overflows; Caffe's is 0")
def gradient_overflows(call: Call) -> Outputs:
    return with_slope(call, np.nan, where=overflows(-call.bottoms[0]))


@mistake("saturation", "it limits the bottom to a magnitude of {number:g}; Caffe has no limit", fit=usual(8, 10))
def clamps_the_bottom(call: Call, limit: float) -> Outputs:
    return golden_on(call, np.clip(call.bottoms[0], -limit, limit))


@mistake("forward", "it computes the hard sigmoid {number:g} * x + 0.5; Caffe's is exact", fit=usual(0.2, 1 / 6, 0.25))
def hard_sigmoid(call: Call, slope: float) -> Outputs:
    line = slope * call.bottoms[0] + 0.5
    return curve(call, np.clip(line, 0, 1), np.where((line > 0) & (line < 1), slope, 0))


@mistake("forward", "it computes 1 / (1 + exp(x)); Caffe computes 1 / (1 + exp(-x))")
def negates_the_bottom(call: Call) -> Outputs:
    return with_bottom_diffs(golden_on(call, -call.bottoms[0]), np.negative)


@mistake("backward", "its slope is x * (1 - x), from the bottom; Caffe's is y * (1 - y), from the top")
def slope_from_the_bottom(call: Call) -> Outputs:
    (x,) = call.bottoms
    return with_slope(call, x * (1 - x))


@mistake("backward", "it takes the sigmoid of the top again for the slope; Caffe's slope is y * (1 - y)")
def slope_at_the_top(call: Call) -> Outputs:
    tops = golden(call).tops
    return replace(golden_on(call, tops[0]), tops=tops)
