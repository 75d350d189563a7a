import numpy as np

from conformance.layers.bvlc.batch_norm import BatchNorm
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._moments import group_mean, normalization_gradient


def run(layer: BatchNorm, bottom: Array, mean_sum: Array, variance_sum: Array, weight: Array) -> Pass:
    values, blobs = bottom.reshape(layer.folded), []
    if layer.use_global_stats:
        factor = 1 / weight[0] if weight[0] else 0
        top, variance = values - factor * mean_sum[:, None], factor * variance_sum[:, None]
    else:
        mean = group_mean(values)
        top = values - mean
        variance = group_mean(top, top)
        news = (mean.ravel(), variance.ravel() * layer.correction, 1)
        blobs = [layer.fraction * old + new for old, new in zip((mean_sum, variance_sum, weight), news)]
    deviation = np.sqrt(variance + layer.eps)
    top /= deviation

    def backward(diff: Array) -> list[Array]:
        if layer.use_global_stats:
            return [(diff.reshape(layer.folded) / deviation).reshape(bottom.shape)]
        return [normalization_gradient(top, diff, deviation).reshape(bottom.shape)]

    return [top.reshape(bottom.shape), *blobs], backward
