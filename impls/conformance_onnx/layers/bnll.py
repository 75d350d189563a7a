from conformance.layers.bvlc.bnll import BNLL
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: BNLL, x: Value) -> Pass:
    def backward(diff: Value) -> list[Value]:
        power = g.Exp(g.Where(x > layer.cap, layer.cap, x))
        return [diff * power / (power + 1.0)]

    return [g.Softplus(x)], backward
