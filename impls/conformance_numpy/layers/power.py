"""Power raises base = scale * x + shift to a power.

    y  = base^power
    dx = dy * power * scale * y / base

The gradient divides by the base, so it is NaN where that is 0, even for a cube. Only the powers 1 and 2 have formulas
without the division. If power * scale is 0, the top is the constant shift^power and the gradient is 0, even for NaN.
"""

import numpy as np

from conformance.layers.bvlc.power import Power
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine, raised


def run(layer: Power, x: Array) -> Pass:
    if layer.is_constant:
        return [np.full_like(x, np.power(layer.shift, layer.power))], lambda diff: [np.zeros_like(x)]
    base = affine(x, layer.scale, layer.shift)
    top = raised(base, layer.power)

    def backward(diff: Array) -> list[Array]:
        if layer.power == 1:
            return [layer.diff_scale * diff]  # diff_scale is power * scale.
        if layer.power == 2:
            return [base * layer.diff_scale * diff]
        if layer.shift == 0:  # The scale cancels.
            return [top / x * layer.power * diff]
        return [top / base * layer.diff_scale * diff]

    return [top], backward
