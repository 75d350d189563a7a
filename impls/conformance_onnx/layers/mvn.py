from conformance.layers.bvlc.mvn import MVN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.moments import Groups


def build(g: Graph, layer: MVN, bottom: Value) -> Pass:
    groups = Groups(g, list(range(layer.axis, 4)), layer.count)
    added = list(range(len(layer.shapes[0]), 4))  # The top has four axes, even if the bottom has fewer.

    def centred(values: Value) -> Value:
        return values - groups.mean(values)

    top = centred(g.Unsqueeze(bottom, added) if added else bottom)
    if layer.normalize_variance:
        divisor = g.Sqrt(groups.mean(top * top)) + layer.eps
        top = top / divisor

    def backward(diff: Value) -> list[Value]:
        gradient = groups.gradient(top, diff, divisor) if layer.normalize_variance else centred(diff)
        return [g.Squeeze(gradient, added) if added else gradient]

    return [top], backward
