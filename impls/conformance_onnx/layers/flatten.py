from conformance.layers.bvlc.flatten import Flatten
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Flatten, bottom: Value) -> Pass:
    top = bottom.reshape([0 if layer.axis else -1, *layer.top_shapes[0][1:]])
    return [top], lambda diff: [diff.reshape(layer.shapes[0])]
