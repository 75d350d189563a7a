"""Softmax turns the scores along one axis into probabilities, at each position of the other axes.

    y  = exp(x - max(x)) / sum(exp(x - max(x)))
    dx = y * (dy - sum(dy * y))

The axis is 1 by default, and the later axes are not flattened into it. A score of -inf has the probability 0. A
position that has +inf, NaN or nothing but -inf is NaN in every class, and leaves the other positions alone.
"""

import numpy as np

from conformance.layers.bvlc.softmax import Softmax
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._scores import softmax


def run(layer: Softmax, scores: Array) -> Pass:
    prob = softmax(scores.reshape(layer.folded))

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(layer.folded)
        gradient = diff - np.einsum("oci,oci->oi", diff, prob)[:, None]
        gradient *= prob
        return [gradient.reshape(scores.shape)]

    return [prob.reshape(scores.shape)], backward
