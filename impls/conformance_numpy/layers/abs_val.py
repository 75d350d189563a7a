"""AbsVal takes the absolute value.

    y  = |x|
    dx = dy * sign(x)

The sign of 0 and of NaN is 0.
"""

import numpy as np

from conformance.layers.bvlc.abs_val import AbsVal
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import sign


def run(layer: AbsVal, x: Array) -> Pass:
    return [np.abs(x)], lambda diff: [diff * sign(x)]
