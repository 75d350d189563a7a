from conformance.layers.bvlc.dropout import Dropout
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import affine


def build(g: Graph, layer: Dropout, x: Value) -> Pass:
    if layer.is_random:  # No case comes here, but a model may set the layer's own phase to TRAIN.
        return [g.Dropout(x, layer.ratio, True)], None
    return [affine(x, layer.factor)], lambda diff: [affine(diff, layer.factor)]
