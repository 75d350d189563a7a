"""The known mistakes in PReLU."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_as, golden_with, layer_of, only_if
from conformance_numpy.mistakes.answers import golden_on, with_averaged_blob_diffs
from conformance_numpy.mistakes.fitting import usual
from conformance_numpy.mistakes.slopes import curve, with_slope, with_slope_at_zero

mistake = Mistakes("PReLU", "prelu")


def _slopes(call: Call) -> Array:
    """The slopes, in a shape that broadcasts to the bottom."""
    return call.blobs[0].reshape(layer_of(call).slope_shape)


@mistake("channel-axis", "it lays the slopes along the last axis; Caffe lays them along axis 1")
def slopes_along_the_last_axis(call: Call) -> Outputs:
    (x,), (slopes,) = call.bottoms, call.blobs
    only_if(x.shape[-1] == slopes.size)
    return golden_as(call, slope_shape=slopes.shape, summed_axes=tuple(range(x.ndim - 1)))


@mistake(
    "forward", "it takes {number:g} for every slope; Caffe reads the slopes from the blob", fit=usual(0.25, 0, 0.01)
)
def ignores_the_blob(call: Call, slope: float) -> Outputs:
    return golden_with(call, blobs=[np.full_like(call.blobs[0], slope)])


@mistake("forward", "it uses the first slope for all channels; Caffe has one for each")
def first_slope_for_all(call: Call) -> Outputs:
    (slopes,) = call.blobs
    return replace(golden_with(call, blobs=[np.full_like(slopes, slopes.flat[0])]), blob_diffs=None)


@mistake("channel-shared", "it applies a shared slope to the first channel alone; Caffe applies it to all")
def shared_slope_for_one_channel(call: Call) -> Outputs:
    slopes = np.zeros(call.bottoms[0].shape[1], np.float32)
    slopes[0] = call.blobs[0]
    return replace(golden_with(call, lambda layer: layer.ClearField("prelu_param"), blobs=[slopes]), blob_diffs=None)


@mistake("any-slope", "it takes max(x, slope * x); Caffe applies a slope above 1 to negative values only")
def larger_of_the_two_sides(call: Call) -> Outputs:
    (x,), slopes = call.bottoms, _slopes(call)
    return curve(call, np.maximum(x, slopes * x), np.where(x > slopes * x, 1, slopes))


@mistake("any-slope", "it limits the slopes to the range from 0 to 1; Caffe takes them as they are")
def clamps_the_slopes(call: Call) -> Outputs:
    return golden_with(call, blobs=[np.asarray(np.clip(call.blobs[0], 0, 1))])


@mistake("slope-gradient", "it averages the slopes' gradient over the batch; Caffe sums it")
def averages_over_the_batch(call: Call) -> Outputs:
    return with_averaged_blob_diffs(call, len(call.bottoms[0]))


@mistake("slope-gradient", "it averages each slope's gradient over all the values that use it; Caffe sums it")
def averages_over_all_uses(call: Call) -> Outputs:
    return with_averaged_blob_diffs(call, call.bottoms[0].size // call.blobs[0].size)


@mistake("backward", "its slope is 1 wherever the top is positive; Caffe chooses the side by the bottom")
def side_from_the_top(call: Call) -> Outputs:
    return with_slope(call, 1, where=golden(call).tops[0] > 0)


@mistake("gradient-at-zero", "its slope at exactly 0 is {number:g}; Caffe's is that of the negative side", usual(1, 0))
def other_slope_at_zero(call: Call, slope: float) -> Outputs:
    return with_slope_at_zero(call, slope)


@mistake("gradient-at-zero", "at exactly 0 it averages the slopes of the two sides; Caffe takes the negative side's")
def splits_the_gradient_at_zero(call: Call) -> Outputs:
    return with_slope_at_zero(call, (1 + _slopes(call)) / 2)


@mistake("non-finite", "it selects one side; Caffe multiplies the other by 0, so that NaN and infinity spread")
def selects_the_side(call: Call) -> Outputs:
    (x,), slopes = call.bottoms, _slopes(call)
    answer = curve(call, np.where(x > 0, x, slopes * x), np.where(x > 0, 1, slopes))
    return replace(answer, blob_diffs=golden_on(call, np.minimum(x, 0)).blob_diffs)


@mistake("layer.non-finite-diffs", "a positive value adds nothing to its slope's gradient; Caffe adds its diff times 0")
def selects_the_diff(call: Call) -> Outputs:
    selected = golden_with(call, top_diffs=[np.where(call.bottoms[0] > 0, 0, diff_of(call))])
    return replace(golden(call), blob_diffs=selected.blob_diffs)
