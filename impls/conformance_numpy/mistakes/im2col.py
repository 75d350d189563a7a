"""The known mistakes of Im2col."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_with, layer_of, setting
from conformance_numpy.mistakes._sliding import add_padding_mistakes, add_size_mistakes, assigned
from conformance_numpy.mistakes.answers import gradients_of, with_gradients
from conformance_numpy.mistakes.moves import Move, reshaped, variation

mistake = Mistakes("Im2col", "im2col")


def reordered(call: Call, move: Move) -> Outputs:
    """The top after a move that sees it as (item, channel, *taps, position)."""
    layer = layer_of(call)
    shape = (layer.batch, layer.channels, *layer.kernel, -1)
    return variation(call, tops={0: lambda top: move(top.reshape(shape)).reshape(top.shape)})


@mistake("channel-order", "it orders the top's channels by tap first; Caffe orders them by the bottom's channel first")
def taps_before_channels(call: Call) -> Outputs:
    return reordered(call, lambda top: np.moveaxis(top, 1, -2))


@mistake("forward", "it flattens the positions into one axis; Caffe keeps one for each spatial axis")
def flattens_the_positions(call: Call) -> Outputs:
    layer = layer_of(call)
    return reshaped(call, [*layer.top_shapes[0][: layer.axis + 1], -1])


@mistake("tap-order", "it lists the taps column by column; Caffe lists them row by row")
def taps_by_column(call: Call) -> Outputs:
    return reordered(call, lambda top: top.swapaxes(2, -2))


@mistake("tap-order", "it lists the taps from the last to the first; Caffe starts with the window's first cell")
def mirrors_the_taps(call: Call) -> Outputs:
    return reordered(call, lambda top: np.flip(top, tuple(range(2, top.ndim - 1))))


@mistake("axis", "it takes axis 1 for the channels; Caffe takes the layer's axis")
def ignores_axis(call: Call) -> Outputs:
    return variation(call, setting("convolution_param", axis=None))


add_size_mistakes(mistake)
add_padding_mistakes(mistake)


@mistake("overlap", "it averages the diffs of the windows that share a cell; Caffe sums them")
def averages_the_overlaps(call: Call) -> Outputs:
    (counts,) = gradients_of(call, golden_with(call, top_diffs=[np.ones_like(diff_of(call))]))
    (sums,) = gradients_of(call, golden(call))
    return with_gradients(call, [sums / np.maximum(counts, 1)])


@mistake("overlap", "a cell in several windows keeps only the diff of its last tap; Caffe sums them")
def assigns_the_diffs(call: Call) -> Outputs:
    return with_gradients(call, [assigned(call, diff_of(call)).reshape(call.bottoms[0].shape)])
