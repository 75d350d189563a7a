import math

from conformance.schema.blobs import Shape
from conformance_forks.pspnet.interp.onnx import with_four_axes
from conformance_forks.pspnet.pspnet_bn.definition import BN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.moments import Groups, reduced


class PerChannel(Groups):
    """Sums and means over each channel of values that have a given shape of four axes."""

    def __init__(self, g: Graph, shape: Shape) -> None:
        super().__init__(g, [0, 2, 3], math.prod(shape) // shape[1])

    def sum(self, values: Value) -> Value:
        return reduced(self.g, "ReduceSum", values, self.axes, self.count)

    def statistics(self, values: Value) -> tuple[Value, Value]:
        """The mean and the biased variance."""
        mean = self.mean(values)
        centred = values - mean
        return mean, self.mean(centred * centred)


def build(g: Graph, layer: BN, bottom: Value, slope: Value, bias: Value, mean: Value, variance: Value) -> Pass:
    rank = len(layer.shapes[0])
    if g.inference and not layer.updates_blobs and rank == 4 and layer.eps > 0:
        vectors = [blob.reshape([-1]) for blob in (slope, bias, mean, variance)]
        return [g.BatchNormalization(bottom, *vectors, epsilon=layer.eps)], None

    channels, x, blobs = PerChannel(g, layer.image_shape), with_four_axes(bottom, rank), []
    if layer.updates_blobs:
        stored, (mean, variance) = (mean, variance), channels.statistics(x)
        averages = [old * layer.momentum + new * (1 - layer.momentum) for old, new in zip(stored, (mean, variance))]
        blobs = [slope, bias, *averages]
    deviation = g.Sqrt(variance + layer.eps)
    normalized = (x - mean) / deviation

    def like_bottom(values: Value) -> Value:
        return values.reshape([0] * rank) if rank < 4 else values

    def backward(diff: Value) -> list[Value]:
        dy = with_four_axes(diff, rank)
        if layer.frozen:
            return [like_bottom(dy * (slope / deviation))]
        dx = channels.gradient(normalized, dy * slope, deviation)
        return [like_bottom(dx), channels.sum(dy * normalized), channels.sum(dy)]

    return [like_bottom(normalized * slope + bias), *blobs], backward
