from conformance.layers.bvlc.parameter import Parameter
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Parameter, blob: Value) -> Pass:
    return [blob], lambda diff: [diff]
