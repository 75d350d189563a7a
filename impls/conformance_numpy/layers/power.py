import numpy as np

from conformance.layers.bvlc.power import Power
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine


def raised(base: Array, power: float) -> Array:
    """C's pow. NumPy's is very slow on negative bases, and gives NaN for -inf to the power 0.5."""
    if power in (1, 2):
        return base if power == 1 else base * base
    size = np.asarray(np.abs(base) ** power)
    if power != np.floor(power):
        size[(base < 0) & (base > -np.inf)] = np.nan
    return np.copysign(size, base) if power % 2 == 1 else size


def run(layer: Power, x: Array) -> Pass:
    if layer.is_constant:
        return [np.full_like(x, np.power(layer.shift, layer.power))], lambda diff: [np.zeros_like(x)]
    base = affine(x, layer.scale, layer.shift)
    top = raised(base, layer.power)

    def backward(diff: Array) -> list[Array]:
        if layer.power == 1:
            return [diff * layer.diff_scale]
        if layer.power == 2:
            return [base * layer.diff_scale * diff]
        return [(top / base * layer.diff_scale if layer.shift else top / x * layer.power) * diff]

    return [top], backward
