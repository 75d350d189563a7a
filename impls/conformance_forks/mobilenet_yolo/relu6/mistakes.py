"""The known mistakes of ReLU6."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, golden_as, layer_of
from conformance_numpy.mistakes.slopes import with_slope

mistake = Mistakes("ReLU6", "relu6")


@mistake("cap", "it is a plain ReLU; Caffe caps the top at 6")
def has_no_cap(call: Call) -> Outputs:
    (x,) = call.bottoms
    answer = with_slope(call, 1, where=x >= 6) if call.top_diffs else golden(call)
    return replace(answer, tops=[np.where(x > 6, x, answer.tops[0])])


@mistake("negative-slope", "it gives 0 for negative values; Caffe multiplies them by relu6_param.negative_slope")
def ignores_negative_slope(call: Call) -> Outputs:
    return golden_as(call, slope=0)


@mistake("own-param", "it takes its slope from relu_param; Caffe reads only relu6_param")
def reads_relu_param(call: Call) -> Outputs:
    return golden_as(call, slope=call.layer.relu_param.negative_slope)


@mistake("backward", "its gradient passes above 6; Caffe's is 0 there")
def gradient_has_no_cap(call: Call) -> Outputs:
    return with_slope(call, 1, where=call.bottoms[0] >= 6)


@mistake("gradient-at-bounds", "its slope is 1 at exactly 0 and 6, as a clamp's is; Caffe's is negative_slope and 0")
def gradient_of_a_clamp(call: Call) -> Outputs:
    return with_slope(call, 1, where=np.isin(call.bottoms[0], (0, 6)))


@mistake("gradient-at-bounds", "its slope at exactly 6 is 1; Caffe's is 0")
def gradient_at_six(call: Call) -> Outputs:
    return with_slope(call, 1, where=call.bottoms[0] == 6)


@mistake("non-finite", "it gives 0 for -inf; Caffe multiplies that by the slope of 0, which gives NaN")
def skips_a_slope_of_zero(call: Call) -> Outputs:
    answer, is_changed = golden(call), (call.bottoms[0] == -np.inf) & (layer_of(call).slope == 0)
    return replace(answer, tops=[np.where(is_changed, 0, answer.tops[0])])
