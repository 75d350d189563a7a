"""The known mistakes in Dropout."""

import numpy as np

from conformance import Call, Outputs
from conformance.layers.tally import TalliedOutputs
from conformance.schema.blobs import Array
from conformance_numpy.layers._chance import tally
from conformance_numpy.layers.dropout import is_kept, mask_tallies, read_mask, shows_mask
from conformance_numpy.mistakes import (
    Mistakes,
    diff_of,
    drawn_of,
    golden,
    golden_as,
    golden_with,
    layer_of,
    only_if,
)
from conformance_numpy.mistakes.slopes import with_slope

mistake = Mistakes("Dropout", "dropout")


@mistake("forward", "it multiplies by 1 - dropout_ratio in the phase TEST; Caffe passes the bottom unchanged")
def scales_down_when_testing(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.phase == "TEST")
    return golden_as(call, factor=1 - layer.ratio)


@mistake("forward", "it divides by 1 - dropout_ratio in the phase TEST; Caffe passes the bottom unchanged")
def scales_up_when_testing(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.phase == "TEST" and layer.ratio != 1)
    return golden_as(call, factor=1 / (1 - layer.ratio))


@mistake("backward", "it divides the diff by 1 - dropout_ratio in the phase TEST; Caffe passes it unchanged")
def scales_the_diff_when_testing(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.phase == "TEST" and layer.ratio != 1)
    return with_slope(call, 1 / (1 - layer.ratio))


@mistake("own-phase", "it follows the net's phase; Caffe lets the layer's own phase override that")
def ignores_the_own_phase(call: Call) -> Outputs:
    return golden_with(call, lambda layer: layer.ClearField("phase"))


@mistake("keep-all", "it drops everything at a dropout_ratio of 0; in Caffe the ratio is the chance of dropping")
def ratio_is_the_chance_of_keeping(call: Call) -> Outputs:
    return golden_as(call, factor=0)


@mistake("drop-all", "it gives 0 at a dropout_ratio of 1; Caffe multiplies 0 by an infinite scale, which gives NaN")
def zeros_when_all_are_dropped(call: Call) -> Outputs:
    return golden_as(call, factor=0)


@mistake("drop-all", "it passes the bottom unchanged in the phase TRAIN; at a dropout_ratio of 1 Caffe gives NaN")
def always_the_identity(call: Call) -> Outputs:
    return golden_as(call, factor=1)


# Where the mask is random, a mistake has to reproduce the port's own.


def with_chance(call: Call, ratio: float, factor: float) -> Outputs:
    drawn_of(call)
    return golden_as(call, ratio=ratio, factor=factor)


@mistake("scale", "it does not scale the values that it keeps; Caffe divides them by 1 - dropout_ratio")
def no_scale(call: Call) -> Outputs:
    return with_chance(call, layer_of(call).ratio, 1)


@mistake("scale", "it divides the values that it keeps by dropout_ratio; Caffe divides them by 1 - dropout_ratio")
def divides_by_the_ratio(call: Call) -> Outputs:
    return with_chance(call, layer_of(call).ratio, 1 / layer_of(call).ratio)


@mistake("rate", "it takes dropout_ratio for the chance of keeping a value; in Caffe it is the chance of dropping one")
def ratio_is_the_keep_probability(call: Call) -> Outputs:
    return with_chance(call, 1 - layer_of(call).ratio, 1 / layer_of(call).ratio)


@mistake("rate", "its mask is inverted, and keeps the share dropout_ratio; Caffe drops that share")
def inverted_mask(call: Call) -> Outputs:
    return with_chance(call, 1 - layer_of(call).ratio, layer_of(call).factor)


@mistake("rate", "it always drops half of the values; Caffe drops the share dropout_ratio")
def ignores_the_ratio(call: Call) -> Outputs:
    return with_chance(call, 0.5, 2)


@mistake("rate", "it drops nothing in the phase TRAIN; Caffe drops the share dropout_ratio")
def drops_nothing(call: Call) -> Outputs:
    return with_chance(call, 0, 1)


def with_shared_mask(call: Call, axes: tuple[int, ...]) -> Outputs:
    layer, [x] = layer_of(call), call.bottoms
    only_if(axes and max(axes) < x.ndim)
    mask = np.asarray(read_mask(call, drawn_of(call)).any(axis=axes, keepdims=True))
    answer = golden(call.with_drawn(Outputs([np.broadcast_to(mask, x.shape)])))
    tallies = mask_tallies(layer.ratio, np.abs(x).max(axis=axes, keepdims=True), mask)
    return TalliedOutputs(answer.tops, answer.bottom_diffs, tallies=list(tallies))


@mistake("independent", "it drops whole planes, as Dropout2d does; Caffe drops each value on its own")
def drops_planes(call: Call) -> Outputs:
    return with_shared_mask(call, tuple(range(2, call.bottoms[0].ndim)))


@mistake("independent", "all items of the batch share one mask; Caffe drops each value on its own")
def one_mask_for_the_batch(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim > 1)
    return with_shared_mask(call, (0,))


@mistake("independent", "all channels share one mask; Caffe drops each value on its own")
def one_mask_for_the_channels(call: Call) -> Outputs:
    return with_shared_mask(call, (1,))


def with_gradient(call: Call, slope: Array | float) -> Outputs:
    """Only the top counts as drawn, so that the gradient is not tallied as Caffe's."""
    return with_slope(call.with_drawn(Outputs(drawn_of(call).tops)), slope)


@mistake("same-mask", "its gradient is not masked; Caffe drops the diffs of the values that it dropped")
def gradient_without_mask(call: Call) -> Outputs:
    return with_gradient(call, layer_of(call).factor)


@mistake("same-mask", "it passes the diff unchanged in the phase TRAIN; Caffe masks and scales it as it does the top")
def gradient_unchanged(call: Call) -> Outputs:
    return with_gradient(call, 1)


@mistake("same-mask", "its gradient is masked but not scaled; Caffe divides it by 1 - dropout_ratio too")
def gradient_without_scale(call: Call) -> Outputs:
    return with_gradient(call, read_mask(call, drawn_of(call)))


@mistake("same-mask", "it draws a new mask for the gradient; Caffe uses the mask of the forward pass")
def new_mask_for_the_gradient(call: Call) -> Outputs:
    layer, drawn = layer_of(call), drawn_of(call)
    gradient = np.asarray((drawn.bottom_diffs or [None])[0])
    only_if(gradient.dtype != object and gradient.shape == drawn.tops[0].shape)
    first, second = is_kept(drawn.tops[0]), is_kept(gradient)
    known = shows_mask(call.bottoms[0]) & shows_mask(diff_of(call))
    tallies = [
        tally("{} of the diffs are dropped", ~second[known & where], layer.ratio, check="backward")
        for where in (first, ~first)
    ]
    answer = with_gradient(call, second * np.float32(layer.factor))
    return TalliedOutputs(answer.tops, answer.bottom_diffs, tallies=tallies)


@mistake(
    "mask-at-zero", "it reads its mask off the top, so a bottom of 0 gets no gradient; Caffe keeps the mask itself"
)
def mask_from_the_top(call: Call) -> Outputs:
    return with_gradient(call, is_kept(drawn_of(call).tops[0]) * np.float32(layer_of(call).factor))


@mistake(
    "dropped-non-finite", "it selects by its mask, so all that it drops is 0; Caffe multiplies, and 0 * inf is NaN"
)
def selects_by_the_mask(call: Call) -> Outputs:
    is_dropped = (drawn_of(call).tops[0] == 0) | np.isinf(call.bottoms[0]) & np.isnan(drawn_of(call).tops[0])
    return Outputs([np.where(is_dropped, 0, golden(call).tops[0])])
