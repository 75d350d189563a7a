from conformance_forks.ssd.normalize.definition import Normalize
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Normalize, bottom: Value, scales: Value) -> Pass:
    scale = scales if layer.shared else scales.reshape(layer.scale_shape)
    norm = g.Sqrt((bottom * bottom).sum(layer.norm_axes, keepdims=True) + layer.eps)  # LpNormalization has no eps.
    unit = bottom / norm
    top = unit * scale

    def backward(diff: Value) -> list[Value]:
        along = unit * (unit * diff).sum(layer.norm_axes, keepdims=True)
        return [(diff - along) / norm * scale, (top * diff).sum(layer.summed_axes) / scales]

    return [top], backward
