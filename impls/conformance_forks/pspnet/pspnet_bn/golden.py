"""BN normalises each channel, and then scales and shifts it. The blobs are slope, bias, mean and variance.

    n = (x - mean) / sqrt(variance + eps)
    y = n * slope + bias

The mean and the variance are the stored ones, unless the phase is TRAIN and the layer is not `frozen`. Then they are
the batch's, and each stored one becomes `momentum * stored + (1 - momentum) * the batch's`. The variance is biased.

    frozen       dx = dy * slope / sqrt(variance + eps), and no blob has a gradient
    otherwise    dx = (dy - mean(dy) - n * mean(dy * n)) * slope / sqrt(variance + eps)
                 dslope = sum(dy * n)    dbias = sum(dy)

The second form is used in the phase TEST too, where it is not the derivative.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.pspnet.pspnet_bn.definition import BN
from conformance_numpy.layers import Pass


def channel_sum(values: Array) -> Array:
    return np.asarray(values.sum((0, 2, 3), np.float64, keepdims=True), values.dtype)


def channel_mean(values: Array) -> Array:
    return np.asarray(values.mean((0, 2, 3), np.float64, keepdims=True), values.dtype)


def batch_statistics(x: Array) -> tuple[Array, Array]:
    """The mean and the biased variance of each channel."""
    mean = channel_mean(x)
    return mean, channel_mean(np.square(x - mean))


def batch_gradient(normalized: Array, diff: Array, deviation: Array) -> Array:
    """The bottom's diff from that of values which were normalised by their own statistics."""
    return np.asarray((diff - channel_mean(diff) - normalized * channel_mean(diff * normalized)) / deviation)


def run(layer: BN, bottom: Array, slope: Array, bias: Array, mean: Array, variance: Array) -> Pass:
    x, blobs = bottom.reshape(layer.image_shape), []
    if layer.updates_blobs:
        stored, (mean, variance) = (mean, variance), batch_statistics(x)
        averages = [layer.momentum * old + (1 - layer.momentum) * new for old, new in zip(stored, (mean, variance))]
        blobs = [slope, bias, *averages]
    deviation = np.sqrt(variance + layer.eps)
    normalized = (x - mean) / deviation

    def backward(diff: Array) -> list[Array]:
        dy = diff.reshape(x.shape)
        if layer.frozen:
            return [(dy * (slope / deviation)).reshape(bottom.shape)]
        dx = batch_gradient(normalized, dy * slope, deviation)
        return [dx.reshape(bottom.shape), channel_sum(dy * normalized), channel_sum(dy)]

    return [(normalized * slope + bias).reshape(bottom.shape), *blobs], backward
