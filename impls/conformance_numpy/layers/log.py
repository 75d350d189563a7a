"""Log takes the logarithm of scale * x + shift to a base, which is e if `base` is -1.

    y  = log(scale * x + shift) / log(base)
    dx = dy * scale / (scale * x + shift) / log(base)

Nothing is clamped. An argument of 0 has the logarithm -inf, and a negative one gives NaN but a finite gradient.
"""

import numpy as np

from conformance.layers.bvlc.log import Log
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine, times


def run(layer: Log, x: Array) -> Pass:
    argument = affine(x, layer.scale, layer.shift)
    top = times(layer.base_scale, np.log(argument))
    return [top], lambda diff: [1 / argument * layer.diff_scale * diff]
