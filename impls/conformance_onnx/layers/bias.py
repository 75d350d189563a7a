from conformance.layers.bvlc._operand import Aligned
from conformance.layers.bvlc.bias import Bias
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def aligned(g: Graph, layer: Aligned, operand: Value) -> Value:
    """The operand with a unit axis for each axis of the first bottom that follows it."""
    after = list(range(len(layer.operand), len(layer.aligned)))
    if not after:
        return operand
    if g.dynamic:
        return operand.reshape([0] * len(layer.operand) + [1] * len(after))
    if g.inference:  # OpenCV 4 adds only one axis in an Unsqueeze.
        return operand.reshape([-1, *layer.aligned[1:]])
    return g.Unsqueeze(operand, after)


def build(g: Graph, layer: Bias, bottom: Value, bias: Value) -> Pass:
    return [bottom + aligned(g, layer, bias)], lambda diff: [diff, diff.sum(layer.other_axes)]
