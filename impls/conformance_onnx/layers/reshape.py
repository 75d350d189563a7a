from conformance.layers.bvlc.reshape import Reshape
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Reshape, bottom: Value) -> Pass:
    shape = layer.shapes[0]
    # 0 and -1 mean the same in ONNX, and keep the size of the batch out of the graph.
    target = [0] * layer.start + layer.dims + list(shape[layer.stop :])
    if shape and layer.stop == 0:  # Axes of size 1 go in front of the batch.
        target = [1] * len(layer.dims) + [-1, *shape[1:]]
    if g.dynamic and layer.stop < len(shape):
        given = target[: layer.start + len(layer.dims)]
        return [g.Reshape(bottom, g.Concat(given, bottom.sizes(layer.stop, len(shape)), axis=0))], None
    return [bottom.reshape(target)], lambda diff: [diff.reshape(shape)]
