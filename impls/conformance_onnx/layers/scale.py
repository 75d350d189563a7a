from conformance.layers.bvlc.scale import Scale
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers.bias import aligned


def build(g: Graph, layer: Scale, bottom: Value, factor: Value, bias: Value | None = None) -> Pass:
    factor = aligned(g, layer, factor)
    top = bottom * factor

    def backward(diff: Value) -> list[Value]:
        gradients = [diff * factor, (diff * bottom).sum(layer.other_axes)]
        return gradients if bias is None else [*gradients, diff.sum(layer.other_axes)]

    return [top if bias is None else top + aligned(g, layer, bias)], backward
