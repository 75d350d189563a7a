from conformance.layers.mvn import MVN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._moments import normalization_gradient


def build(g: Graph, layer: MVN, bottom: Value) -> Pass:
    axes, added = list(range(layer.axis, 4)), list(range(len(layer.shapes[0]), 4))

    def centred(values: Value) -> Value:
        return values - g.ReduceMean(values, axes)

    top = centred(g.Unsqueeze(bottom, added) if added else bottom)
    if layer.normalize_variance:
        divisor = g.Sqrt(g.ReduceMean(top * top, axes)) + layer.eps
        top = top / divisor

    def backward(diff: Value) -> list[Value]:
        gradient = normalization_gradient(g, top, diff, divisor, axes) if layer.normalize_variance else centred(diff)
        return [g.Squeeze(gradient, added) if added else gradient]

    return [top], backward
