import math

import numpy as np

from conformance import Unsupported
from conformance_forks.segnet.segnet_upsample.definition import Upsample
from conformance_onnx.graph import END, INT64, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Upsample, bottom: Value, mask: Value) -> Pass:
    """MaxUnpool and a plain scatter leave open which of several values for one cell stays. In Caffe the last does."""
    indices, values = mask.reshape([0, 0, -1]), bottom.reshape([0, 0, -1])
    cells, blank = indices.cast(INT64), indices * 0.0
    count = math.prod(layer.shapes[0][2:])
    if not g.dynamic:
        shape, numbers = g.constant([0, 0, *layer.size]), g.constant(np.arange(1, count + 1, dtype="f")[None, None])
        pads = g.constant([0, 0, 0, 0, 0, math.prod(layer.size) - count])
    elif layer.has_size:
        raise Unsupported("upsample_h and upsample_w fix the size of its top")
    else:
        size = bottom.sizes(2, 4) * list(layer.scale) - [int(pad) for pad in layer.pad_out]
        shape, numbers = g.Concat([0, 0], size, axis=0), g.Range(1, values.size(2) + 1, 1).cast()
        pads = g.Concat([0] * 5, g.ReduceProd(size) - values.size(2), axis=0)
    zeros = g.Pad(blank, pads)  # OpenCV 4 cannot scatter into a constant.
    if g.opset < 18:
        top = _scatter_sorted(g, zeros, cells, values)
    else:  # All but the last value for a cell become 0.
        numbers = blank + numbers
        last = g.ScatterElements(zeros, cells, numbers, axis=2, reduction="max")
        kept = g.Where(g.Equal(g.GatherElements(last, cells, axis=2), numbers), values, 0.0)
        top = g.ScatterElements(zeros, cells, kept, axis=2, reduction="add")

    def backward(diff: Value) -> list[Value]:
        return [g.GatherElements(diff.reshape([0, 0, -1]), cells, axis=2).reshape(layer.shapes[0])]

    return [g.Reshape(top, shape)], backward


def _scatter_sorted(g: Graph, zeros: Value, cells: Value, values: Value) -> Value:
    """The same without a scatter that reduces. Sorting finds the overwritten values, which each go to a spare cell."""
    count = values.size(2)
    positions = g.Range(0, count, 1)
    order = g.nodes("TopK", 2, cells * count + positions, values.sizes(2, 3), axis=2, largest=0)[1]
    ordered = g.GatherElements(cells, order, axis=2)
    following = g.Concat(g.Slice(ordered, [1], [END], [2]), g.Slice(ordered, [0], [1], [2]) - 1, axis=2)
    targets = g.Where(g.Equal(ordered, following), positions + zeros.size(2), ordered)
    wide = g.Concat(zeros, values, axis=2)
    scattered = g.ScatterElements(wide, targets, g.GatherElements(values, order, axis=2), axis=2)
    return g.Slice(scattered, [0], zeros.sizes(2, 3), [2])
