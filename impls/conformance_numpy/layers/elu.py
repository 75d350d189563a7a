"""ELU is the identity above zero, and approaches -alpha below it.

    y  = max(x, 0) + alpha * (exp(min(x, 0)) - 1)
    dx = dy * ((x > 0) + (alpha + y) * (x <= 0))

The gradient at 0 is alpha. Caffe multiplies by the conditions, so the gradient at +inf is NaN. It subtracts the 1 from
a rounded exponential, so -1e-8 gives 0.
"""

import numpy as np

from conformance.layers.bvlc.elu import ELU
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import negative_part, positive_part, rectified_gradient


def run(layer: ELU, x: Array) -> Pass:
    top = (np.exp(negative_part(x)) - 1) * layer.alpha + positive_part(x)
    return [top], lambda diff: [rectified_gradient(x, layer.alpha + top, diff)]
