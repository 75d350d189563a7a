from conformance.layers.bvlc.power import Power
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import affine


def build(g: Graph, layer: Power, x: Value) -> Pass:
    if layer.is_constant:
        shape = g.Shape(x)
        return [g.Expand(g.Pow(layer.shift, layer.power), shape)], lambda diff: [g.Expand(0.0, shape)]
    base = affine(x, layer.scale, layer.shift)
    if layer.power == 1:
        return [base], lambda diff: [diff * layer.diff_scale]
    top = base**layer.power
    if layer.power == 2:
        return [top], lambda diff: [base * layer.diff_scale * diff]
    if layer.shift:
        return [top], lambda diff: [top / base * layer.diff_scale * diff]
    return [top], lambda diff: [top / x * layer.power * diff]
