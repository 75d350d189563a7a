"""The known mistakes of CropCenter."""

from collections.abc import Sequence

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import moving, variation

mistake = Mistakes("CropCenter", "crop_center")


def window(call: Call, starts: Sequence[int], sizes: Sequence[int]) -> Outputs:
    return moving(call, lambda x: x[tuple(slice(start, start + size) for start, size in zip(starts, sizes))])


def with_margins(call: Call, margins: Sequence[int]) -> Outputs:
    return variation(call, setting("crop_center_param", crop_size=margins))


@mistake("forward", "its window starts in the corner; Caffe's starts at crop_size")
def starts_in_the_corner(call: Call) -> Outputs:
    layer = layer_of(call)
    return window(call, [0] * len(layer.margins), layer.top_shapes[0])


@mistake("forward", "it takes crop_size for the size of the top; in Caffe it is the width of each margin")
def size_of_the_top(call: Call) -> Outputs:
    shape = call.bottoms[0].shape
    sizes = [margin or size for margin, size in zip(layer_of(call).margins, shape)]
    return window(call, [(whole - size) // 2 for whole, size in zip(shape, sizes)], sizes)


@mistake("forward", "it removes crop_size only from the start of an axis; Caffe removes it from both ends")
def crops_one_end(call: Call) -> Outputs:
    return window(call, layer_of(call).margins, call.bottoms[0].shape)


@mistake("forward", "it shares crop_size between the two ends of an axis; Caffe removes all of it from each")
def halves_the_margins(call: Call) -> Outputs:
    margins, shape = layer_of(call).margins, call.bottoms[0].shape
    return window(call, [margin // 2 for margin in margins], [size - margin for size, margin in zip(shape, margins)])


@mistake("margin-per-axis", "it crops the width by the height's crop_size; Caffe has one for each axis")
def one_margin(call: Call) -> Outputs:
    margins = layer_of(call).margins
    only_if(len(margins) == 4)
    return with_margins(call, [*margins[:3], margins[2]])


@mistake("margin-per-axis", "it swaps the margins of the height and the width; Caffe lists them in the axes' order")
def swaps_the_margins(call: Call) -> Outputs:
    margins = layer_of(call).margins
    return with_margins(call, [*margins[:-2], margins[-1], margins[-2]])


@mistake("leading-axes", "it leaves the first two axes whole; Caffe crops those too")
def crops_only_the_plane(call: Call) -> Outputs:
    return with_margins(call, [margin if axis >= 2 else 0 for axis, margin in enumerate(layer_of(call).margins)])


@mistake("backward", "it puts the diff in the corner; Caffe puts it back in the centre")
def diff_in_the_corner(call: Call) -> Outputs:
    return only_backward(call, starts_in_the_corner)
