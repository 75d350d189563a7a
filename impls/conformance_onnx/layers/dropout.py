from conformance.layers.bvlc.dropout import Dropout
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import affine


def build(g: Graph, layer: Dropout, x: Value) -> Pass:
    if layer.is_random:
        top, mask = g.nodes("Dropout", 2, x, layer.ratio, True)
        return [top], lambda diff: [diff * mask.cast() * layer.factor]
    return [affine(x, layer.factor)], lambda diff: [affine(diff, layer.factor)]
