"""Exp raises a base, which is e if `base` is -1, to the power scale * x + shift.

    y  = exp(inner_scale * x) * outer_scale, where inner_scale = log(base) * scale and outer_scale = base^shift
    dx = dy * y * inner_scale

Either factor of y can overflow alone: a shift of 100 at x = -100 gives infinity, and not 1.
"""

import numpy as np

from conformance.layers.bvlc.exp import Exp
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import times


def run(layer: Exp, x: Array) -> Pass:
    top = times(layer.outer_scale, np.exp(times(layer.inner_scale, x)))
    return [top], lambda diff: [times(layer.inner_scale, top * diff)]
