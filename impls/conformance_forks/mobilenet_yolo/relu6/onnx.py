from conformance_forks.mobilenet_yolo.relu6.definition import ReLU6
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: ReLU6, x: Value) -> Pass:
    if g.inference and layer.slope:
        return [g.Clip(g.LeakyRelu(x, alpha=layer.slope), None, 6.0)], None
    if g.inference:
        return [g.Clip(x, 0.0, 6.0)], None

    def backward(diff: Value) -> list[Value]:
        return [diff * ((x > 0.0).cast() + layer.slope * (x <= 0.0).cast()) * (x < 6.0).cast()]

    rectified = g.Where(x > 0.0, x, x * layer.slope)
    return [g.Where(rectified > 6.0, 6.0, rectified)], backward
