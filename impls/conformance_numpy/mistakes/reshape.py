"""The known mistakes of Reshape."""

from collections.abc import Sequence
from typing import Any

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import channels_last, moving, read_as, variation

mistake = Mistakes("Reshape", "reshape")


def with_dims(call: Call, dims: Sequence[int]) -> Outputs:
    def edit(layer: Any) -> None:
        layer.reshape_param.shape.dim[:] = dims

    return variation(call, edit)


@mistake("forward", "it reads the bottom with the channels last; Caffe keeps the values in their order")
def reads_channels_last(call: Call) -> Outputs:
    only_if(call.bottoms[0].ndim > 2)
    return variation(call, bottoms={0: lambda x: channels_last(x, 1)})


@mistake("forward", "it reshapes with the channels last in the bottom and the top; Caffe keeps the values in order")
def reshapes_channels_last(call: Call) -> Outputs:
    rank = len(call.definition.top_shapes[0])
    only_if(call.bottoms[0].ndim > 1 and rank > 2)
    tops = {0: lambda top: read_as(top, [0, *range(2, rank), 1])}
    return variation(call, bottoms={0: lambda x: channels_last(x, 1)}, tops=tops)


@mistake("forward", "it reshapes in column-major order; Caffe's order is row-major")
def column_major(call: Call) -> Outputs:
    return moving(call, lambda x: x.reshape(call.definition.top_shapes[0], order="F"))


@mistake("copy", "a dim of 0 copies the size at its own place in the list; Caffe counts that place from axis")
def copies_from_axis_0(call: Call) -> Outputs:
    dims, shape = layer_of(call).dims, call.bottoms[0].shape
    return with_dims(call, [dim or shape[i] for i, dim in enumerate(dims)])


@mistake("axis", "it replaces the axes from the first on; Caffe keeps those before axis")
def ignores_axis(call: Call) -> Outputs:
    return variation(call, setting("reshape_param", axis=None))


@mistake("negative-axis", "it takes the axis -1 for the last axis; in Caffe's Reshape, -1 lies after the last axis")
def negative_axis_as_elsewhere(call: Call) -> Outputs:
    return variation(call, setting("reshape_param", axis=call.layer.reshape_param.axis - 1))


@mistake("num-axes", "it replaces all the axes from axis on; Caffe replaces only num_axes of them")
def ignores_num_axes(call: Call) -> Outputs:
    return variation(call, setting("reshape_param", num_axes=None))


@mistake("backward", "it reshapes the diff in column-major order; Caffe's order is row-major")
def column_major_diff(call: Call) -> Outputs:
    return only_backward(call, column_major)
