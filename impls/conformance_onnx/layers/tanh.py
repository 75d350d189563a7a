from conformance.layers.bvlc.tanh import TanH
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: TanH, x: Value) -> Pass:
    top = g.Tanh(x)
    return [top], lambda diff: [diff * (1.0 - top * top)]
