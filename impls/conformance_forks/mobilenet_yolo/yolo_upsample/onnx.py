from conformance_forks.mobilenet_yolo.yolo_upsample.definition import Upsample
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Upsample, x: Value) -> Pass:
    scale, (_, channels, height, width) = layer.scale, layer.shapes[0]
    scales = [1.0, 1.0, float(scale), float(scale)]
    top = g.Resize(x, None, scales, mode="nearest", coordinate_transformation_mode="asymmetric", nearest_mode="floor")
    return [top], lambda diff: [diff.reshape([0, channels, height, scale, width, scale]).sum([3, 5])]
