"""The known mistakes of SegNet's Upsample."""

import math

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array, Shape
from conformance_forks.segnet.segnet_upsample.golden import cells_of, run
from conformance_numpy.mistakes import Mistakes, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes.answers import only_backward
from conformance_numpy.mistakes.moves import moving, variation

mistake = Mistakes("Upsample", "segnet_upsample")


def with_mask(call: Call, mask: Array) -> Outputs:
    return golden_with(call, bottoms=[call.bottoms[0], np.broadcast_to(mask, call.bottoms[1].shape).astype(np.float32)])


def scales_of(call: Call) -> Shape:
    """How many cells of the top stand for one of the bottom, along each axis."""
    return tuple(math.ceil(new / old) for old, new in zip(call.bottoms[0].shape[2:], layer_of(call).size))


def scattered(call: Call, cells: Array, order: slice = slice(None)) -> Outputs:
    """Each value at an index in the whole top, written in some order."""

    def move(values: Array) -> Array:
        top = np.zeros(layer_of(call).top_shapes[0], values.dtype)
        top.put(cells[order], values.ravel()[order])
        return top

    return moving(call, move)


@mistake("forward", "it repeats each value, as YOLO's Upsample does; this one writes only the cell that the mask names")
def nearest(call: Call) -> Outputs:
    (down, across), (height, width) = scales_of(call), layer_of(call).size
    return moving(call, lambda x: x.repeat(down, 2).repeat(across, 3)[:, :, :height, :width])


@mistake("forward", "it writes each value to the first cell of its block; Caffe writes it where the mask says")
def ignores_the_mask(call: Call) -> Outputs:
    (down, across), (rows, columns) = scales_of(call), np.indices(call.bottoms[0].shape[2:])
    return with_mask(call, rows * down * layer_of(call).size[1] + columns * across)


@mistake("forward", "it counts the mask from the start of the blob, as ONNX's MaxUnpool does; Caffe from each plane's")
def indexes_the_whole_blob(call: Call) -> Outputs:
    return scattered(call, call.bottoms[1].astype(np.intp).ravel())


@mistake("forward", "it counts the mask column by column; in Caffe an index is row * width + column")
def indexes_by_column(call: Call) -> Outputs:
    height, width = layer_of(call).size
    column, row = np.divmod(np.trunc(call.bottoms[1]), height)
    return with_mask(call, row * width + column)


@mistake("size", "it multiplies the bottom's size by the scale; in Caffe upsample_h and upsample_w override that")
def ignores_the_size(call: Call) -> Outputs:
    return variation(call, setting("upsample_param", upsample_h=None, upsample_w=None))


@mistake("pad-out", "it ignores pad_out_h and pad_out_w; in Caffe each takes one cell off the top's size")
def ignores_pad_out(call: Call) -> Outputs:
    return variation(call, setting("upsample_param", pad_out_h=None, pad_out_w=None))


@mistake("repeated-index", "it adds up the values that share an index; Caffe keeps the last")
def adds_repeats(call: Call) -> Outputs:
    layer, (bottom, mask) = layer_of(call), call.bottoms
    top = np.zeros(math.prod(layer.top_shapes[0]), bottom.dtype)
    np.add.at(top, cells_of(layer, mask), bottom.ravel())
    _, backward = run(layer, bottom, mask)
    gradients = backward(*call.top_diffs) if backward and call.top_diffs else None
    return call.definition.outputs([top.reshape(layer.top_shapes[0])], gradients)


@mistake("repeated-index", "it keeps the first of the values that share an index; Caffe keeps the last")
def keeps_the_first(call: Call) -> Outputs:
    return Outputs(scattered(call, cells_of(layer_of(call), call.bottoms[1]), slice(None, None, -1)).tops)


@mistake("repeated-gradient", "only the value that stayed gets the diff; Caffe gives it to all that share the index")
def true_derivative(call: Call) -> Outputs:
    return only_backward(call, lambda call: scattered(call, cells_of(layer_of(call), call.bottoms[1])))


@mistake("fractional-index", "it rounds the mask to the nearest index; Caffe drops the fraction")
def rounds_the_mask(call: Call) -> Outputs:
    rounded = np.rint(call.bottoms[1])
    only_if(rounded.min() >= 0)
    return with_mask(call, rounded)
