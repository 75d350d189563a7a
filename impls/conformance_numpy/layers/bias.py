"""Bias adds a bias, which is the second bottom or else a learned blob.

    y     = x + bias
    dx    = dy
    dbias = dy, summed over the axes that the bias lacks

The bias lines up with the axes of x from `axis` on, and not with the last axes as in NumPy. Its sizes must match
exactly: an axis of size 1 does not broadcast.
"""

import numpy as np

from conformance.layers.bvlc._operand import Aligned
from conformance.layers.bvlc.bias import Bias
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def bias_diff(layer: Aligned, diff: Array) -> Array:
    """The diff, summed over the axes before and after those of the bias."""
    return np.reshape(np.einsum("obi->b", diff.reshape(layer.folded)), layer.operand)


def run(layer: Bias, bottom: Array, bias: Array) -> Pass:
    return [bottom + bias.reshape(layer.aligned)], lambda diff: [diff, bias_diff(layer, diff)]
