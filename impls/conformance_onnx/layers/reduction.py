from conformance.layers.bvlc.reduction import Reduction
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.moments import reduced

_OPERATORS = {"SUM": "ReduceSum", "ASUM": "ReduceL1", "SUMSQ": "ReduceSumSquare", "MEAN": "ReduceMean"}


def build(g: Graph, layer: Reduction, bottom: Value) -> Pass:
    axes = list(range(layer.axis, len(layer.shapes[0])))
    top = reduced(g, _OPERATORS[layer.operation], bottom, axes, layer.count, keepdims=0)

    def backward(diff: Value) -> list[Value]:
        scaled = g.Unsqueeze(diff * layer.factor, axes)
        if layer.operation == "SUMSQ":
            return [2.0 * scaled * bottom]
        if layer.operation == "ASUM":
            return [scaled * ((bottom > 0.0).cast() - (bottom < 0.0).cast())]
        return [g.Expand(scaled, list(layer.shapes[0]))]

    return [top if layer.coeff == 1 else top * layer.coeff], backward
