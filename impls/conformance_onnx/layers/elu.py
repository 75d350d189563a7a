from conformance.layers.bvlc.elu import ELU
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import halves, rectified_gradient


def build(g: Graph, layer: ELU, x: Value) -> Pass:
    if g.inference:
        return [g.Elu(x, alpha=layer.alpha)], None
    positive, negative = halves(g, x)
    top = positive + (g.Exp(negative) - 1.0) * layer.alpha
    return [top], lambda diff: [rectified_gradient(x, layer.alpha + top, diff)]
