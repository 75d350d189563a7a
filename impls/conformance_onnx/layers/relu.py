from conformance.layers.bvlc.relu import ReLU
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import rectified, rectified_gradient


def build(g: Graph, layer: ReLU, x: Value) -> Pass:
    if g.inference:
        return [g.LeakyRelu(x, alpha=layer.slope) if layer.slope else g.Relu(x)], None
    return [rectified(g, x, layer.slope)], lambda diff: [rectified_gradient(x, layer.slope, diff)]
