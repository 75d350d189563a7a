"""The known mistakes of Flatten."""

import math

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of, only_if, setting
from conformance_numpy.mistakes._rearranging import add_axis_mistakes
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import channels_last, reshaped, variation

mistake = Mistakes("Flatten", "flatten")


@mistake("forward", "it flattens with the channels last; Caffe keeps the values in their order, channels first")
def flattens_channels_last(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim > 2)
    return variation(call, bottoms={0: lambda x: channels_last(x, 1)})


@mistake("forward", "it flattens each plane column by column; Caffe goes row by row")
def flattens_by_column(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim == 4)
    return variation(call, bottoms={0: lambda x: channels_last(x, 2)})


@mistake("end-axis", "it merges all the axes from axis on; Caffe stops at end_axis")
def ignores_end_axis(call: Call) -> Outputs:
    return variation(call, setting("flatten_param", end_axis=None))


@mistake("end-axis", "it stops merging before end_axis; Caffe includes it")
def excludes_end_axis(call: Call) -> Outputs:
    only_if(layer_of(call).stop > 1)
    return variation(call, setting("flatten_param", end_axis=layer_of(call).stop - 2))


@mistake("axis", "its top is always a matrix; Caffe keeps the axes before axis as they are")
def always_a_matrix(call: Call) -> Outputs:
    return reshaped(call, [math.prod(call.bottoms[0].shape[: layer_of(call).axis]), -1])


add_axis_mistakes(mistake, "flatten_param")


@mistake("backward", "it reads the diff with the channels last; Caffe keeps the values in their order")
def diff_with_channels_last(call: Call) -> Outputs:
    return only_backward(call, flattens_channels_last)
