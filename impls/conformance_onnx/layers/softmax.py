from conformance.layers.bvlc.softmax import Softmax
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def probabilities(g: Graph, scores: Value, axis: int) -> Value:
    """Caffe's softmax. ONNX leaves the operator's answer for NaN and infinity open, so that is spelled out."""
    if g.inference:
        return g.Softmax(scores, axis=axis)
    powers = g.Exp(scores - g.ReduceMax(scores, [axis]))
    return powers / powers.sum([axis], keepdims=True)


def build(g: Graph, layer: Softmax, scores: Value) -> Pass:
    prob = probabilities(g, scores, layer.axis)
    return [prob], lambda diff: [(diff - (diff * prob).sum([layer.axis], keepdims=True)) * prob]
