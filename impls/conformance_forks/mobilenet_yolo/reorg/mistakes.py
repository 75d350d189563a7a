"""The known mistakes of Reorg."""

from collections.abc import Sequence

import numpy as np

from conformance import Call, Outputs
from conformance_numpy.mistakes import Mistakes, diffs_of, golden, layer_of, only_if
from conformance_numpy.mistakes.moves import moving

mistake = Mistakes("Reorg", "reorg")


def _transposed(call: Call, blocks: Sequence[int], order: Sequence[int]) -> Outputs:
    """The top from another transpose of the bottom's memory, with the gradient of 0 that Caffe has."""
    (x,), layer = call.bottoms, call.definition
    top = x.reshape(blocks).transpose(order).reshape(layer.top_shapes[0])
    return layer.outputs([top], [np.zeros_like(x)] if call.top_diffs else None)


def _to_depth(call: Call, order: Sequence[int]) -> Outputs:
    layer = layer_of(call)
    only_if(not layer.reverse)
    items, _, height, width = layer.top_shapes[0]
    return _transposed(call, (items, -1, height, layer.stride, width, layer.stride), order)


@mistake("forward", "it is a space-to-depth, as in ONNX and TensorFlow; Caffe reorders as Darknet does")
def space_to_depth(call: Call) -> Outputs:
    return _to_depth(call, (0, 3, 5, 1, 2, 4))


@mistake("forward", "it is a pixel unshuffle, as in Torch; Caffe reorders as Darknet does")
def pixel_unshuffle(call: Call) -> Outputs:
    return _to_depth(call, (0, 1, 3, 5, 2, 4))


@mistake("forward", "it only reshapes; Caffe moves the values")
def only_reshapes(call: Call) -> Outputs:
    return _transposed(call, (-1,), (0,))


@mistake("reverse", "it is a pixel shuffle; in Caffe the place within a square varies slowest over the channels")
def pixel_shuffle(call: Call) -> Outputs:
    layer = layer_of(call)
    items, _, height, width = layer.legacy_shape(layer.shapes[0])
    only_if(layer.reverse)
    return _transposed(call, (items, -1, layer.stride, layer.stride, height, width), (0, 1, 4, 2, 5, 3))


@mistake("backward", "it moves the diff back, which is the derivative; the fork's gradient is 0")
def true_gradient(call: Call) -> Outputs:
    diffs_of(call)
    shape = call.bottoms[0].shape
    numbered = Call(call.layer, [np.arange(call.bottoms[0].size).reshape(shape)])
    sources = golden(numbered).tops[0]
    return moving(call, lambda x: x.ravel()[sources])
