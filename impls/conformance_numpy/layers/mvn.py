"""MVN normalises the mean and the variance of each plane, or of each item with `across_channels`.

    y  = (x - mean(x)) / (deviation + eps)
    dx = (dy - mean(dy) - y * mean(dy * y)) / (deviation + eps)

The deviation is the root of the biased variance, and eps is added outside that root. The gradient is the derivative
only as far as eps is negligible. The top always has four axes.

Without `normalize_variance`, y = x - mean(x) and dx = dy - mean(dy).
"""

import numpy as np

from conformance.layers.bvlc.mvn import MVN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._moments import group_mean, normalization_gradient


def run(layer: MVN, bottom: Array) -> Pass:
    x = bottom.reshape(layer.folded)
    top = x - group_mean(x)
    if layer.normalize_variance:
        divisor = np.sqrt(group_mean(top, top)) + layer.eps
        top /= divisor

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(layer.folded)
        gradient = normalization_gradient(top, diff, divisor) if layer.normalize_variance else diff - group_mean(diff)
        return [gradient.reshape(bottom.shape)]

    return [top.reshape(layer.top_shapes[0])], backward
