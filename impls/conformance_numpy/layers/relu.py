"""ReLU keeps positive values, and multiplies the others by `negative_slope`, which is 0 by default.

    y  = max(x, 0) + slope * min(x, 0)
    dx = dy * ((x > 0) + slope * (x <= 0))

The gradient at 0 is the slope. Caffe multiplies even by a slope of 0, so -inf then gives NaN. It multiplies by the
conditions too, so a diff that is not finite is never masked. NaN passes through, and has the gradient 0.
"""

import numpy as np

from conformance.layers.bvlc.relu import ReLU
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import positive_part, rectified, rectified_gradient


def run(layer: ReLU, x: Array) -> Pass:
    if layer.slope != 0:
        return [rectified(x, layer.slope)], lambda diff: [rectified_gradient(x, layer.slope, diff)]
    top = positive_part(x)
    top[x == -np.inf] = np.nan  # This is all that the slope's term adds.
    return [top], lambda diff: [diff * (x > 0)]
