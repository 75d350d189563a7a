import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.pspnet.interp.definition import Interp
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def with_four_axes(value: Value, rank: int) -> Value:
    """The value with trailing axes of size 1, as Caffe's num, channels, height and width see it."""
    return value.reshape([0] * rank + [1] * (4 - rank)) if rank < 4 else value


def _weights(old: int, new: int) -> Array:
    """(new, old): the weight of each cell of the bottom in each cell of the top, along one axis."""
    distances = np.linspace(0, old - 1, new)[:, None] - np.arange(old)
    return np.asarray(np.maximum(1 - np.abs(distances), 0), np.float32)


def resize(g: Graph, layer: Interp, bottom: Value, size: Value | None = None) -> Pass:
    """The layer, with the top's height and width from `size` if that is given."""
    begin, end = layer.crop_begin, layer.crop_end
    top = with_four_axes(bottom, len(layer.shapes[0]))
    if begin or end:
        top = g.Slice(top, [begin] * 2, [-end or np.iinfo(np.int32).max] * 2, [2, 3])
    # In a model the sizes may change, so that equal ones need not stay equal.
    is_identity = size is None and not layer.size and layer.zoom == layer.shrink == 1
    if not is_identity and (g.inference or not layer.only_copies):
        if size is None:
            size = g.constant(layer.size) if layer.size else (top.sizes(2, 4) - 1) / layer.shrink * layer.zoom + 1
        sizes = g.Concat(top.sizes(0, 2), size, axis=0)
        top = g.Resize(top, None, None, sizes, mode="linear", coordinate_transformation_mode="align_corners")

    def backward(diff: Value) -> list[Value]:
        if not layer.only_copies:
            rows, columns = map(_weights, layer.cropped, layer.resized)
            diff = g.MatMul(rows.T.copy(), diff @ columns)
        return [g.Pad(diff, [0, 0, begin, begin, 0, 0, end, end]).reshape(layer.shapes[0])]

    return [top], backward


def build(g: Graph, layer: Interp, bottom: Value) -> Pass:
    return resize(g, layer, bottom)
