"""LRN, local response normalisation, divides each value by a power of the mean square of the n values around it.

    scale = k + alpha / n * window_sum(x^2)
    y     = x * scale^-beta
    dx    = dy * scale^-beta - 2 * alpha / n * beta * x * window_sum(dy * y / scale)

ACROSS_CHANNELS centres a window of n = `local_size` channels on each value. WITHIN_CHANNEL centres a square of
n = `local_size`^2 cells of the plane on it, and ignores `k`, for which it takes 1. A window that is cut off by an edge
is still divided by the whole n.
"""

import numpy as np

from conformance.layers.bvlc.lrn import LRN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import raised


def sums_along(values: Array, axis: int, reach: int) -> Array:
    """Each value plus its neighbours along an axis, up to `reach` on either side."""
    values = values.swapaxes(0, axis)
    sums = np.copy(values)
    for distance in range(1, min(reach + 1, len(values))):
        sums[distance:] += values[:-distance]
        sums[:-distance] += values[distance:]
    return sums.swapaxes(0, axis)


def window_sums(layer: LRN, values: Array) -> Array:
    reach = layer.size // 2
    if layer.within_channel:
        return sums_along(sums_along(values, 2, reach), 3, reach)
    return sums_along(values, 1, reach)


def run(layer: LRN, x: Array) -> Pass:
    sums = window_sums(layer, x * x)
    # The weight is alpha / n. Within a channel Caffe averages first, which decides whether a scale cancels to just 0.
    scale = (sums / layer.size**2 * layer.alpha if layer.within_channel else sums * layer.weight) + layer.k
    factor = raised(scale, -layer.beta)
    top = x * factor

    def backward(diff: Array) -> list[Array]:
        through_scale = window_sums(layer, diff * top / scale) * x * (-2 * layer.weight * layer.beta)
        return [diff * factor + through_scale]

    return [top], backward
