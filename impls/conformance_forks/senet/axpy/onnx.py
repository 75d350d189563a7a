from conformance_forks.senet.axpy.definition import Axpy
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Axpy, a: Value, x: Value, y: Value) -> Pass:
    given, shape, _ = layer.shapes
    ones = [1] * (len(shape) - 2)
    factors = a
    if layer.has_spare_factors:
        factors = g.Slice(a.reshape([-1]), [0], g.ReduceProd(g.Shape(x, end=2)))
    if layer.has_spare_factors or len(given) != len(shape):
        factors = factors.reshape([-1, shape[1], *ones])

    def backward(diff: Value) -> list[Value]:
        return [(diff * x).sum(range(2, len(shape))).reshape(given), diff * factors, diff]

    return [x * factors + y], backward
