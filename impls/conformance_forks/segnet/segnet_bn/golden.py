"""BN scales and shifts each channel. It stores no statistics, and `bn_mode` decides what it does, not the phase.

    INFERENCE    n = x                                      dx = dy * scale
    LEARN        n = (x - mean) / sqrt(variance + 1e-9)     dx = (dy - mean(dy) - n * mean(dy * n)) * scale / deviation

    y = n * scale + shift    dscale = sum(dy * n)    dshift = sum(dy)

LEARN is the default. Its mean and biased variance are the batch's, and are the second and third tops, whose diffs are
not read. The fork takes the variance as mean(x * x) - mean(x) ** 2, which only rounds worse. The top has four axes.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.pspnet.pspnet_bn.golden import batch_gradient, batch_statistics, channel_sum
from conformance_forks.segnet.segnet_bn.definition import BN
from conformance_numpy.layers import Pass


def run(layer: BN, bottom: Array, scale: Array, shift: Array) -> Pass:
    n, statistics = bottom.reshape(layer.image_shape), []
    if layer.normalizes:
        mean, variance = batch_statistics(n)
        deviation = np.sqrt(variance + layer.eps)
        n, statistics = (n - mean) / deviation, [mean, variance]

    def backward(diff: Array, *unread: Array) -> list[Array]:
        dx = batch_gradient(n, diff * scale, deviation) if layer.normalizes else diff * scale
        return [dx.reshape(bottom.shape), channel_sum(diff * n), channel_sum(diff)]

    return [n * scale + shift, *statistics][: layer.top_count], backward
