"""The known mistakes in TanH."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.layers._neuron import sigmoid
from conformance_numpy.mistakes import Mistakes, golden
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, overflows, with_nan_where, with_slope

mistake = Mistakes("TanH", "tanh")


@mistake("saturation", "it gives NaN where exp(2 * x) overflows; Caffe gives 1")
def quotient_with_one_exponential(call: Call) -> Outputs:
    return with_nan_where(call, overflows(2 * call.bottoms[0]))


@mistake("saturation", "it gives NaN where exp(x) or exp(-x) overflows; Caffe gives 1 or -1")
def quotient_with_two_exponentials(call: Call) -> Outputs:
    return with_nan_where(call, overflows(np.abs(call.bottoms[0])))


@mistake("saturation", "it limits the bottom to a magnitude of {number:g}; Caffe has no limit", fit=usual(4, 5))
def clamps_the_bottom(call: Call, limit: float) -> Outputs:
    return golden_on(call, np.clip(call.bottoms[0], -limit, limit))


@mistake("small-values", "it loses digits near 0, as 2 * sigmoid(2 * x) - 1 does; Caffe keeps them")
def through_the_sigmoid(call: Call) -> Outputs:
    return with_top(golden(call), 2 * sigmoid(2 * call.bottoms[0]) - 1)


@mistake("forward", "it only clips to the range from -1 to 1, as a hard tanh does; Caffe's tanh is exact")
def hard_tanh(call: Call) -> Outputs:
    (x,) = call.bottoms
    return curve(call, np.clip(x, -1, 1), np.abs(x) < 1)


@mistake("forward", "it computes 2 * sigmoid(x) - 1, which is tanh(x / 2); Caffe computes tanh(x)")
def halves_the_bottom(call: Call) -> Outputs:
    return with_bottom_diffs(golden_on(call, call.bottoms[0] / 2), lambda gradient: gradient / 2)


@mistake("backward", "its slope is 1 - x * x, from the bottom; Caffe's is 1 - y * y, from the top")
def slope_from_the_bottom(call: Call) -> Outputs:
    (x,) = call.bottoms
    return with_slope(call, 1 - x * x)


@mistake("backward", "it takes the tanh of the top again for the slope; Caffe's slope is 1 - y * y")
def slope_at_the_top(call: Call) -> Outputs:
    tops = golden(call).tops
    return replace(golden_on(call, tops[0]), tops=tops)
