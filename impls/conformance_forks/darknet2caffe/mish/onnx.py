from conformance_forks.darknet2caffe.mish.definition import Mish
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Mish, x: Value) -> Pass:
    top = x * g.Tanh(g.Softplus(x))  # Engines fuse these three nodes, and older opsets have no Mish.

    def backward(diff: Value) -> list[Value]:
        # With e = exp(-softplus), tanh is (1 - e^2) / (1 + e^2). This form of 1 - tanh^2 does not cancel.
        e = 1.0 / (1.0 + g.Exp(top))
        square = e * e
        total = 1.0 + square
        return [diff * ((1.0 - square) / total + top * (4.0 * square / (total * total)) * (1.0 - e))]

    return [top], backward
