"""Scale multiplies by a factor, which is the second bottom or else a learned blob, and may add a learned bias.

    y       = x * factor + bias
    dx      = dy * factor
    dfactor = dy * x, summed over the axes that the factor lacks
    dbias   = dy, summed over the same axes

The factor lines up with the axes of x from `axis` on, and not with the last axes as in NumPy. Its sizes must match
exactly: an axis of size 1 does not broadcast. The bias has the factor's shape.
"""

import numpy as np

from conformance.layers.bvlc.scale import Scale
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.bias import bias_diff


def run(layer: Scale, bottom: Array, factor: Array, bias: Array | None = None) -> Pass:
    factor = factor.reshape(layer.aligned)
    top = bottom * factor
    if bias is not None:
        top += bias.reshape(layer.aligned)

    def backward(diff: Array) -> list[Array]:
        factor_diff = np.einsum("ofi,ofi->f", diff.reshape(layer.folded), bottom.reshape(layer.folded))
        gradients = [diff * factor, factor_diff.reshape(layer.operand)]
        if bias is not None:
            gradients.append(bias_diff(layer, diff))
        return gradients

    return [top], backward
