"""Mish multiplies each value by the tanh of its softplus.

    y  = x * gate(x), where gate(x) = tanh(log(1 + exp(x)))
    dx = dy * (gate(y) + y * (1 - gate(y)^2) * sigmoid(y))

The gradient is the formula of the derivative with the top in place of the bottom, and so it is not the derivative: far
below 0 the slope is 0.6, where the curve is flat. Caffe rounds 1 + exp(x), so its top is 0 below about -17. The tiny
value that is computed here is within the tolerance of that. -inf gives NaN, and both infinities have the gradient NaN.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.darknet2caffe.mish.definition import Mish
from conformance_numpy.layers import Pass


def gate(x: Array) -> Array:
    return np.tanh(np.logaddexp(0, x))


def derivative(x: Array) -> Array:
    """The true slope of Mish at x."""
    return gate(x) + x * (1 - gate(x) ** 2) / (1 + np.exp(-x))


def run(layer: Mish, x: Array) -> Pass:
    top = x * gate(x)
    return [top], lambda diff: [diff * derivative(top)]
