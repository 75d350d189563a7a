"""The known mistakes in ReLU."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes.answers import golden_on, with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, with_slope, with_slope_at_zero

mistake = Mistakes("ReLU", "relu")


@mistake("negative-slope", "it gives 0 for negative values; Caffe multiplies them by negative_slope")
def ignores_negative_slope(call: Call) -> Outputs:
    return golden_as(call, slope=0)


@mistake(
    "negative-slope",
    "it multiplies negative values by {number:g}; Caffe reads relu_param.negative_slope",
    fit=usual(0.01, 0.1, 0.2, 0.3),
)
def fixed_slope(call: Call, slope: float) -> Outputs:
    return golden_as(call, slope=slope)


@mistake("forward", "it takes {number:g} for an absent negative_slope; Caffe takes 0", fit=usual(0.01, 0.1, 0.2, 0.3))
def other_default_slope(call: Call, slope: float) -> Outputs:
    only_if(not call.layer.relu_param.HasField("negative_slope"))
    return golden_as(call, slope=slope)


@mistake("forward", "it caps the top at {number:g}; Caffe has no upper bound", fit=usual(6, 1, 20))
def caps_the_top(call: Call, cap: float) -> Outputs:
    answer = with_bottom_diffs(golden(call), lambda gradient: np.where(call.bottoms[0] >= cap, 0, gradient))
    return with_top(answer, np.minimum(answer.tops[0], cap))


@mistake("steep-slope", "it takes max(x, slope * x); Caffe applies a slope above 1 to negative values only")
def larger_of_the_two_sides(call: Call) -> Outputs:
    slope, (x,) = layer_of(call).slope, call.bottoms
    return curve(call, np.maximum(x, slope * x), np.where(x > slope * x, 1, slope))


@mistake("gradient-at-zero", "its slope at exactly 0 is {number:g}; Caffe's is negative_slope", fit=usual(1, 0))
def other_slope_at_zero(call: Call, slope: float) -> Outputs:
    return with_slope_at_zero(call, slope)


@mistake("gradient-at-zero", "at exactly 0 it averages the slopes of the two sides; Caffe takes the negative side's")
def splits_the_gradient_at_zero(call: Call) -> Outputs:
    return with_slope_at_zero(call, (1 + layer_of(call).slope) / 2)


@mistake("backward", "its gradient for negative values is 0; Caffe multiplies the diff by negative_slope")
def gradient_without_the_slope(call: Call) -> Outputs:
    return with_slope(call, call.bottoms[0] > 0)


@mistake("backward", "its slope is 1 wherever the top is positive; Caffe chooses the side by the bottom")
def side_from_the_top(call: Call) -> Outputs:
    return with_slope(call, 1, where=golden(call).tops[0] > 0)


@mistake("infinity", "it gives 0 for -inf; Caffe multiplies that by the slope of 0, which gives NaN")
def skips_a_slope_of_zero(call: Call) -> Outputs:
    only_if(layer_of(call).slope == 0)
    return golden_on(call, np.maximum(call.bottoms[0], 0))


@mistake("nan", "it gives 0 for NaN; Caffe lets NaN through")
def maximum_drops_nan(call: Call) -> Outputs:
    answer = golden(call)
    return with_top(answer, np.where(np.isnan(call.bottoms[0]), 0, answer.tops[0]))


@mistake("nan", "its slope at NaN is 1; Caffe's is 0")
def nan_is_positive(call: Call) -> Outputs:
    return with_slope(call, 1, where=np.isnan(call.bottoms[0]))


@mistake("nan", "its slope at NaN is negative_slope; Caffe's is 0")
def nan_is_negative(call: Call) -> Outputs:
    return with_slope(call, layer_of(call).slope, where=np.isnan(call.bottoms[0]))


@mistake(
    "layer.non-finite-diffs", "its gradient for negative values is always 0; Caffe multiplies a non-finite diff by 0"
)
def selects_the_diff(call: Call) -> Outputs:
    only_if(layer_of(call).slope == 0)
    return with_bottom_diffs(golden(call), lambda gradient: np.where(call.bottoms[0] > 0, gradient, 0))
