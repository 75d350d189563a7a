"""Reduction sums over `axis` and all the axes after it, which hold n values, and drops those axes.

    SUM     y = coeff * sum(x)       dx = dy * coeff
    MEAN    y = coeff * sum(x) / n   dx = dy * coeff / n
    ASUM    y = coeff * sum(|x|)     dx = dy * coeff * sign(x)
    SUMSQ   y = coeff * sum(x^2)     dx = dy * coeff * 2x

The default axis, 0, gives a top without axes. The sign of 0 and of NaN is 0.
"""

import numpy as np

from conformance.layers.bvlc.reduction import Reduction
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import sign


def run(layer: Reduction, bottom: Array) -> Pass:
    x = bottom.reshape(-1, layer.count)
    if layer.operation == "SUMSQ":
        sums = (x[:, None, :] @ x[:, :, None]).ravel()  # The dot product of each row with itself.
    elif layer.operation == "ASUM":
        sums = np.abs(x).sum(axis=1)
    else:
        sums = x.sum(axis=1)
    top = layer.factor * sums  # The factor is coeff, or coeff / n for MEAN.

    def backward(diff: Array) -> list[Array]:
        sums_diff = layer.factor * diff.reshape(-1, 1)
        if layer.operation == "SUMSQ":
            gradient = 2 * sums_diff * x
        elif layer.operation == "ASUM":
            gradient = sums_diff * sign(x)
        else:
            gradient = sums_diff.repeat(layer.count, axis=1)
        return [gradient.reshape(bottom.shape)]

    return [top.reshape(layer.top_shapes[0])], backward
