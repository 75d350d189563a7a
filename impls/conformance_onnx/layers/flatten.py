from conformance.layers.bvlc.flatten import Flatten
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Flatten, bottom: Value) -> Pass:
    rank, later = len(layer.shapes[0]), len(layer.top_shapes[0]) - layer.axis - 1
    if not g.dynamic:
        top = bottom.reshape([0 if layer.axis else -1, *layer.top_shapes[0][1:]])
    elif later:
        top = g.Reshape(bottom, g.Concat([0] * layer.axis + [-1], bottom.sizes(rank - later, rank), axis=0))
    else:
        top = bottom.reshape([0] * layer.axis + [-1])
    return [top], lambda diff: [diff.reshape(layer.shapes[0])]
