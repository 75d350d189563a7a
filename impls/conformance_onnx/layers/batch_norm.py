import numpy as np

from conformance.layers.bvlc.batch_norm import BatchNorm
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.moments import Groups


def build(g: Graph, layer: BatchNorm, bottom: Value, mean_sum: Value, variance_sum: Value, weight: Value) -> Pass:
    axes = [0, *range(2, len(layer.shapes[0]))]
    if layer.use_global_stats:
        factor = g.Where(g.Equal(weight, 0.0), 0.0, 1.0 / weight)
        mean, variance = mean_sum * factor, variance_sum * factor
        if g.inference and layer.eps > 0:  # The operator multiplies by 1 / deviation, which must be finite.
            ones, zeros = np.ones(layer.channels, np.float32), np.zeros(layer.channels, np.float32)
            return [g.BatchNormalization(bottom, ones, zeros, mean, variance, epsilon=layer.eps)], None
        deviation = g.Unsqueeze(g.Sqrt(variance + layer.eps), axes)
        return [(bottom - g.Unsqueeze(mean, axes)) / deviation], lambda diff: [diff / deviation]

    groups = Groups(g, axes, layer.count)
    mean = groups.mean(bottom)
    centred = bottom - mean
    variance = groups.mean(centred * centred)
    deviation = g.Sqrt(variance + layer.eps)
    top = centred / deviation
    statistics = (mean.reshape([-1]), variance.reshape([-1]) * layer.correction, 1.0)
    blobs = [old * layer.fraction + new for old, new in zip((mean_sum, variance_sum, weight), statistics)]
    return [top, *blobs], lambda diff: [groups.gradient(top, diff, deviation)]
