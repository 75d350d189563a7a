"""The known mistakes in Clip."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, layer_of, only_if
from conformance_numpy.mistakes.answers import with_bottom_diffs, with_top
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, with_slope

mistake = Mistakes("Clip", "clip")


@mistake(
    "gradient-at-bounds",
    "its slope exactly on a bound is {number:g}; Caffe passes the whole diff there",
    fit=usual(0, 0.5),
)
def other_slope_at_the_bounds(call: Call, slope: float) -> Outputs:
    layer, (x,) = layer_of(call), call.bottoms
    only_if(layer.min <= layer.max)
    return with_slope(call, slope, where=(x == layer.min) | (x == layer.max))


@mistake("crossed-bounds", "it gives max where min exceeds max; Caffe gives min")
def upper_bound_last(call: Call) -> Outputs:
    return with_top(golden(call), np.full_like(call.bottoms[0], layer_of(call).max))


@mistake("non-finite", "it lets NaN through; Caffe turns it into min")
def keeps_nan(call: Call) -> Outputs:
    answer, (x,) = golden(call), call.bottoms
    return with_top(answer, np.where(np.isnan(x), x, answer.tops[0]))


@mistake("non-finite", "it turns NaN into max; Caffe turns it into min")
def nan_becomes_max(call: Call) -> Outputs:
    answer = golden(call)
    return with_top(answer, np.where(np.isnan(call.bottoms[0]), layer_of(call).max, answer.tops[0]))


@mistake("backward", "it passes the diff outside the range too; Caffe's gradient there is 0")
def mask_from_the_top(call: Call) -> Outputs:
    return with_slope(call, 1)


@mistake("forward", "it clips to the range from 0 to 6; Caffe reads the bounds from clip_param")
def always_relu6(call: Call) -> Outputs:
    return golden_as(call, min=0, max=6, ceiling=6)


@mistake("forward", "it takes 0 for the lower bound; Caffe reads clip_param.min")
def ignores_min(call: Call) -> Outputs:
    return golden_as(call, min=0, ceiling=max(layer_of(call).max, 0))


@mistake("default-bounds", "it clips nothing without clip_param; Caffe takes 0 for both bounds")
def open_by_default(call: Call) -> Outputs:
    return curve(call, call.bottoms[0], 1)


@mistake(
    "layer.non-finite-diffs", "its gradient outside the range is always 0; Caffe multiplies a non-finite diff by 0"
)
def selects_the_diff(call: Call) -> Outputs:
    layer, (x,), diff = layer_of(call), call.bottoms, diff_of(call)
    return with_bottom_diffs(golden(call), lambda _: np.where((layer.min <= x) & (x <= layer.max), diff, 0))
