from conformance.layers.bvlc.convolution import Convolution
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._convolution import build_filtering


def build(g: Graph, layer: Convolution, *inputs: Value) -> Pass:
    return build_filtering(g, layer, inputs)
