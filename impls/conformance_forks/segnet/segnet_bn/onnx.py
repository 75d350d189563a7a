from conformance_forks.pspnet.interp.onnx import with_four_axes
from conformance_forks.pspnet.pspnet_bn.onnx import PerChannel
from conformance_forks.segnet.segnet_bn.definition import BN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: BN, bottom: Value, scale: Value, shift: Value) -> Pass:
    channels, n, statistics = PerChannel(g, layer.image_shape), with_four_axes(bottom, len(layer.shapes[0])), []
    if layer.normalizes:
        mean, variance = channels.statistics(n)
        deviation = g.Sqrt(variance + layer.eps)
        n, statistics = (n - mean) / deviation, [mean, variance]

    def backward(diff: Value, *unread: Value) -> list[Value]:
        dx = channels.gradient(n, diff * scale, deviation) if layer.normalizes else diff * scale
        return [dx.reshape(layer.shapes[0]), channels.sum(diff * n), channels.sum(diff)]

    return [n * scale + shift, *statistics][: layer.top_count], backward
