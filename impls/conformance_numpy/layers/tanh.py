"""TanH is the hyperbolic tangent.

    y  = tanh(x)
    dx = dy * (1 - y^2)

The gradient uses the rounded top, so it is exactly 0 from about |x| = 10 on.
"""

import numpy as np

from conformance.layers.bvlc.tanh import TanH
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: TanH, x: Array) -> Pass:
    top = np.tanh(x)
    return [top], lambda diff: [(1 - top * top) * diff]
