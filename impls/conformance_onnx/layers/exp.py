from conformance.layers.bvlc.exp import Exp
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import affine


def build(g: Graph, layer: Exp, x: Value) -> Pass:
    top = affine(g.Exp(affine(x, layer.inner_scale)), layer.outer_scale)
    return [top], lambda diff: [affine(top * diff, layer.inner_scale)]
