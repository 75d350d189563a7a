"""Eltwise combines bottoms of the same shape, value by value.

    SUM    y = the sum of coeff[i] * x[i]   dx[i] = dy * coeff[i]
    PROD   y = the product of x[i]          dx[i] = dy * the product of the other bottoms
    MAX    y = the largest x[i]             dx[i] = dy where bottom i won, and 0 elsewhere

Without `stable_prod_grad`, the product of the other bottoms is y / x[i], which is NaN where x[i] is 0.

MAX ignores `coeff`. It starts with the second bottom, which the first and then each later one replaces only where it is
strictly greater. So the second bottom wins every tie that it is part of, and only its NaN reaches the top.
"""

from functools import reduce

import numpy as np

from conformance.layers.bvlc.eltwise import Eltwise
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import times


def weighted_sum(layer: Eltwise, *bottoms: Array) -> Pass:
    top = reduce(np.add, (times(coeff, bottom) for coeff, bottom in zip(layer.coeffs, bottoms)))
    return [top], lambda diff: [times(coeff, diff) for coeff in layer.coeffs]


def product(layer: Eltwise, *bottoms: Array) -> Pass:
    top = reduce(np.multiply, bottoms)

    def product_of_others(i: int) -> Array:
        if layer.stable_prod_grad:
            return reduce(np.multiply, bottoms[:i] + bottoms[i + 1 :])
        return top / bottoms[i]

    return [top], lambda diff: [product_of_others(i) * diff for i in range(len(bottoms))]


def maximum(layer: Eltwise, *bottoms: Array) -> Pass:
    top = np.where(np.isnan(bottoms[1]), bottoms[1], reduce(np.fmax, bottoms))  # fmax passes over NaN.

    def backward(diff: Array) -> list[Array]:
        gradients, unclaimed = {}, np.ones(top.shape, bool)
        for i in layer.precedence:  # The second bottom, the first, and then the rest.
            wins = unclaimed & ((bottoms[i] == top) | np.isnan(top))
            gradients[i] = np.where(wins, diff, 0)
            unclaimed &= ~wins
        return [gradients[i] for i in range(len(bottoms))]

    return [top], backward


def run(layer: Eltwise, *bottoms: Array) -> Pass:
    operations = {"SUM": weighted_sum, "PROD": product, "MAX": maximum}
    return operations[layer.operation](layer, *bottoms)
