from conformance.layers.bvlc.log import Log
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import affine


def build(g: Graph, layer: Log, x: Value) -> Pass:
    argument = affine(x, layer.scale, layer.shift)
    top = affine(g.Log(argument), layer.base_scale)
    return [top], lambda diff: [affine(1.0 / argument, layer.diff_scale) * diff]
