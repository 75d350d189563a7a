from conformance.layers.bvlc.prelu import PReLU
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._neuron import rectified, rectified_gradient


def build(g: Graph, layer: PReLU, x: Value, slopes: Value) -> Pass:
    slopes = slopes.reshape(layer.slope_shape or [1])

    def backward(diff: Value) -> list[Value]:
        return [rectified_gradient(x, slopes, diff), (diff * x * (x <= 0.0).cast()).sum(layer.summed_axes)]

    return [g.PRelu(x, slopes) if g.inference else rectified(g, x, slopes)], backward
