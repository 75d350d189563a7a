"""BNLL, the binomial normal log likelihood, is known elsewhere as softplus.

    y  = log(1 + exp(x)) = max(x, 0) + log(1 + exp(-|x|))
    dx = dy * e / (e + 1), where e = exp(min(x, 50))

The second form of y and the limit of 50 keep the exponentials from overflowing. Caffe rounds the sum inside the
logarithm, so it gives 0 at x = -40. The tiny value that is computed here is within the tolerance of that.
"""

import numpy as np

from conformance.layers.bvlc.bnll import BNLL
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import positive_part


def run(layer: BNLL, x: Array) -> Pass:
    def backward(diff: Array) -> list[Array]:
        power = np.exp(np.clip(x, -np.inf, layer.cap))
        return [diff * power / (power + 1)]

    return [positive_part(x) + np.log1p(np.exp(-np.abs(x)))], backward
