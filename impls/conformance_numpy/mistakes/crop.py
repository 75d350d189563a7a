"""The known mistakes of Crop."""

from collections.abc import Sequence

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of, setting
from conformance_numpy.mistakes._rearranging import add_axis_mistakes
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import moving, variation

mistake = Mistakes("Crop", "crop")


def cropped(call: Call, offsets: Sequence[int], sizes: Sequence[int] | None = None) -> Outputs:
    """Another window, with an offset for every axis. It has Caffe's sizes unless others are given."""
    sizes = call.definition.top_shapes[0] if sizes is None else sizes
    window = tuple(slice(offset, offset + size) for offset, size in zip(offsets, sizes))
    return moving(call, lambda x: x[window])


@mistake("forward", "it crops the centre; Caffe starts at offset, which is 0 by default")
def crops_the_centre(call: Call) -> Outputs:
    layer = call.definition
    return cropped(call, [(size - kept) // 2 for size, kept in zip(layer.shapes[0], layer.top_shapes[0])])


@mistake("one-offset", "it starts at the corner; Caffe applies a single offset to every cropped axis")
def ignores_one_offset(call: Call) -> Outputs:
    return variation(call, setting("crop_param", offset=None))


@mistake("one-offset", "it applies a single offset only to the first cropped axis; Caffe applies it to all")
def offset_on_the_first_axis(call: Call) -> Outputs:
    layer = layer_of(call)
    return cropped(call, [offset if axis == layer.axis else 0 for axis, offset in enumerate(layer.offsets)])


@mistake("offset-per-axis", "it starts at the corner; Caffe starts each cropped axis at its offset")
def ignores_the_offsets(call: Call) -> Outputs:
    return ignores_one_offset(call)


@mistake("offset-per-axis", "it gives the first offset to the last axis; Caffe gives it to the first cropped axis")
def reverses_the_offsets(call: Call) -> Outputs:
    layer = layer_of(call)
    return cropped(call, layer.offsets[: layer.axis] + layer.offsets[layer.axis :][::-1])


@mistake("offset-per-axis", "it applies the first offset to every cropped axis; Caffe gives each its own")
def first_offset_only(call: Call) -> Outputs:
    return variation(call, setting("crop_param", offset=call.layer.crop_param.offset[:1]))


@mistake("leading-axes", "it crops every axis to the second bottom's size; Caffe leaves those before axis whole")
def crops_the_leading_axes(call: Call) -> Outputs:
    return cropped(call, layer_of(call).offsets, call.bottoms[1].shape)


@mistake("all-later-axes", "it crops only two axes; Caffe crops every axis from axis on")
def crops_two_axes(call: Call) -> Outputs:
    layer = layer_of(call)
    return moving(call, lambda x: x[layer.window[: layer.axis + 2]])


add_axis_mistakes(mistake, "crop_param", default=2)


@mistake("backward", "it puts the diff in the corner; Caffe puts it in the window, at the offsets")
def diff_in_the_corner(call: Call) -> Outputs:
    return only_backward(call, ignores_one_offset)
