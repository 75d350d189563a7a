from conformance.layers.bvlc.swish import Swish
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import affine, logistic


def build(g: Graph, layer: Swish, x: Value) -> Pass:
    gate = logistic(g, affine(x, layer.beta))
    top = x * gate
    return [top], lambda diff: [diff * (gate + (1.0 - gate) * top * layer.beta)]
