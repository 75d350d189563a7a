from conformance.layers.bvlc.im2col import Im2col
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._convolution import from_columns, to_columns


def build(g: Graph, layer: Im2col, bottom: Value) -> Pass:
    top = to_columns(g, layer, bottom).reshape([-1, *layer.top_shapes[0][1:]])
    return [top], lambda diff: [from_columns(g, layer, diff).reshape(layer.shapes[0])]
