"""The known mistakes of Tile."""

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diff_of, golden_with, layer_of, setting
from conformance_numpy.mistakes._rearranging import add_axis_mistakes
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.moves import moving, variation

mistake = Mistakes("Tile", "tile")


@mistake("blocks", "it repeats each value in turn, as 1 1 2 2; Caffe repeats the whole axis, as 1 2 1 2")
def repeats_each_value(call: Call) -> Outputs:
    layer = layer_of(call)
    return moving(call, lambda x: x.repeat(layer.tiles, layer.axis))


add_axis_mistakes(mistake, "tile_param")


@mistake("forward", "it repeats the last axis; Caffe repeats the layer's axis, which is 1 by default")
def repeats_the_last_axis(call: Call) -> Outputs:
    return variation(call, setting("tile_param", axis=-1))


@mistake("backward", "its gradient is the first copy's diff; Caffe sums those of all copies")
def first_diff_only(call: Call) -> Outputs:
    layer = layer_of(call)
    return with_gradients(call, np.split(diff_of(call), layer.tiles, layer.axis)[:1])


@mistake("backward", "it averages the diffs of the copies; Caffe sums them")
def averages_the_diffs(call: Call) -> Outputs:
    return golden_with(call, top_diffs=[diff_of(call) / layer_of(call).tiles])
