from conformance.layers.bvlc.sigmoid import Sigmoid
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import logistic


def build(g: Graph, layer: Sigmoid, x: Value) -> Pass:
    top = logistic(g, x)
    return [top], lambda diff: [diff * top * (1.0 - top)]
