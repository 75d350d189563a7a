from functools import reduce

import numpy as np

from conformance.layers.bvlc.eltwise import Eltwise
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def weighted_sum(layer: Eltwise, *bottoms: Array) -> Pass:
    def times(coeff: float, values: Array) -> Array:
        return values if coeff == 1 else coeff * values

    top = reduce(np.add, map(times, layer.coeffs, bottoms))
    return [top], lambda diff: [times(coeff, diff) for coeff in layer.coeffs]


def product(layer: Eltwise, *bottoms: Array) -> Pass:
    top = reduce(np.multiply, bottoms)

    def others(i: int) -> Array:
        return reduce(np.multiply, bottoms[:i] + bottoms[i + 1 :]) if layer.stable_prod_grad else top / bottoms[i]

    return [top], lambda diff: [others(i) * diff for i in range(len(bottoms))]


def maximum(layer: Eltwise, *bottoms: Array) -> Pass:
    top = np.maximum(reduce(np.fmax, bottoms), bottoms[1])  # Only the second bottom's NaN survives.

    def backward(diff: Array) -> list[Array]:
        gradients, unclaimed = {}, np.ones(top.shape, bool)
        for i in layer.precedence:
            wins = unclaimed & ((bottoms[i] == top) | np.isnan(top))
            # Masking the bits selects as np.where does, NaN included, in a fraction of its time.
            gradients[i] = (diff.view(f"u{diff.itemsize}") * wins).view(diff.dtype)
            unclaimed &= ~wins
        return [gradients[i] for i in range(len(bottoms))]

    return [top], backward


def run(layer: Eltwise, *bottoms: Array) -> Pass:
    return {"SUM": weighted_sum, "PROD": product, "MAX": maximum}[layer.operation](layer, *bottoms)
