"""BatchNorm normalises each channel, and neither scales nor shifts it.

    y = (x - mean) / sqrt(variance + eps)

The blobs are a sum of means, a sum of variances and a sum of weights, and they get no gradient.

With `use_global_stats`, which is the default in the phase TEST, the mean and the variance are the stored sums divided
by the stored weight. A weight of 0 makes both 0.

    dx = dy / sqrt(variance + eps)

Otherwise they are the mean and the biased variance of the channel's m values in this batch.

    dx = (dy - mean(dy) - y * mean(dy * y)) / sqrt(variance + eps)

The forward pass then updates the blobs, in either phase. It multiplies each by `moving_average_fraction` and adds the
mean, the variance times m / (m - 1), or 1. What it adds is not multiplied by one minus the fraction.
"""

import numpy as np

from conformance.layers.bvlc.batch_norm import BatchNorm
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._moments import group_mean, normalization_gradient


def run(layer: BatchNorm, bottom: Array, mean_sum: Array, variance_sum: Array, weight: Array) -> Pass:
    x = bottom.reshape(layer.folded)
    if layer.use_global_stats:
        factor = 1 / weight[0] if weight[0] else 0
        top = x - factor * mean_sum[:, None]
        variance = factor * variance_sum[:, None]
        updated_blobs = []
    else:
        mean = group_mean(x)
        top = x - mean
        variance = group_mean(top, top)
        updated_blobs = [
            layer.fraction * mean_sum + mean.ravel(),
            layer.fraction * variance_sum + variance.ravel() * layer.correction,
            layer.fraction * weight + 1,
        ]
    deviation = np.sqrt(variance + layer.eps)
    top /= deviation

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(layer.folded)
        gradient = diff / deviation if layer.use_global_stats else normalization_gradient(top, diff, deviation)
        return [gradient.reshape(bottom.shape)]

    return [top.reshape(bottom.shape), *updated_blobs], backward
