"""The known mistakes of Concat."""

from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diff_of, golden_with, layer_of, setting
from conformance_numpy.mistakes._rearranging import add_axis_mistakes
from conformance_numpy.mistakes.answers import with_gradients
from conformance_numpy.mistakes.moves import every, variation

mistake = Mistakes("Concat", "concat")
add_axis_mistakes(mistake, "concat_param")


@mistake("concat-dim", "it joins along axis 1; Caffe joins along concat_dim where that is given, even as 0")
def ignores_concat_dim(call: Call) -> Outputs:
    return variation(call, setting("concat_param", concat_dim=None))


@mistake("forward", "it joins the bottoms in reverse order; Caffe starts with the first")
def reverses_the_bottoms(call: Call) -> Outputs:
    answer = golden_with(call, bottoms=call.bottoms[::-1])
    return replace(answer, bottom_diffs=answer.bottom_diffs and answer.bottom_diffs[::-1])


@mistake("forward", "it joins along the last axis; Caffe joins along the layer's axis, which is 1 by default")
def joins_the_last_axis(call: Call) -> Outputs:
    return variation(call, setting("concat_param", axis=-1, concat_dim=None))


@mistake("forward", "it copies each whole bottom after the one before; Caffe joins them within each item")
def copies_whole_bottoms(call: Call) -> Outputs:
    shape = call.definition.top_shapes[0]
    edit = setting("concat_param", axis=0, concat_dim=None)
    return variation(call, edit, bottoms=every(call, np.ravel), tops={0: lambda top: top.reshape(shape)})


@mistake("many-bottoms", "it joins only the first two bottoms; Caffe joins them all")
def two_bottoms_only(call: Call) -> Outputs:
    return golden_with(call, bottoms=call.bottoms[:2], top_diffs=None)


@mistake("unequal-sizes", "it cuts the diff into equal pieces; Caffe gives each bottom a piece of its own size")
def cuts_the_diff_evenly(call: Call) -> Outputs:
    return with_gradients(call, np.array_split(diff_of(call), len(call.bottoms), layer_of(call).axis))


@mistake("backward", "it gives every bottom the start of the diff; Caffe gives each the piece where its values went")
def first_piece_for_all(call: Call) -> Outputs:
    layer, diff = layer_of(call), diff_of(call)
    return with_gradients(call, [diff.take(range(size), layer.axis) for size in layer.sizes])
