"""Swish multiplies each value by its own sigmoid. It exists only on master.

    y  = x * s, where s = sigmoid(beta * x)
    dx = dy * (s + beta * y * (1 - s))

`beta` is not learned. At its default of 1, -inf gives NaN, and both infinities have the gradient NaN.
"""

from conformance.layers.bvlc.swish import Swish
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import sigmoid, times


def run(layer: Swish, x: Array) -> Pass:
    gate = sigmoid(times(layer.beta, x))
    top = x * gate
    return [top], lambda diff: [((1 - gate) * top * layer.beta + gate) * diff]
