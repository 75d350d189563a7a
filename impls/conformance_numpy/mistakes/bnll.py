"""The known mistakes in BNLL."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.layers._neuron import sigmoid
from conformance_numpy.mistakes import Mistakes, golden
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, overflows, with_slope, with_slope_at_zero

mistake = Mistakes("BNLL", "bnll")


@mistake("large-values", "it computes log(1 + exp(x)) directly, which overflows; Caffe's top approaches x")
def plain_formula(call: Call) -> Outputs:
    power = np.exp(call.bottoms[0])
    return curve(call, np.log1p(power), power / (1 + power))


@mistake("large-values", "its top stops growing at {number:g}; Caffe's approaches x", fit=usual(50, 20, 30, 80, 88))
def caps_the_bottom(call: Call, cap: float) -> Outputs:
    return golden_on(call, np.minimum(call.bottoms[0], cap))


@mistake("large-values", "its gradient is NaN where exp(x) overflows; Caffe's slope there is 1")
def gradient_overflows(call: Call) -> Outputs:
    return with_slope(call, np.nan, where=overflows(call.bottoms[0]))


@mistake("gradient-at-zero", "its slope at exactly 0 is {number:g}; Caffe's is 0.5", fit=usual(0, 1))
def other_slope_at_zero(call: Call, slope: float) -> Outputs:
    return with_slope_at_zero(call, slope)


@mistake("backward", "its slope is the sigmoid of the top; Caffe's is the sigmoid of the bottom")
def slope_from_the_top(call: Call) -> Outputs:
    return with_slope(call, sigmoid(golden(call).tops[0]))


@mistake("forward", "it computes log(1 + exp(-x)); Caffe computes log(1 + exp(x))")
def negates_the_bottom(call: Call) -> Outputs:
    return with_bottom_diffs(golden_on(call, -call.bottoms[0]), np.negative)
