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


def exponentials(scores: Array) -> tuple[Array, Array]:
    """exp(score - the best score of its position), and each position's sum of those. The classes are on axis 1."""
    powers = scores - scores.max(axis=1, keepdims=True)
    np.exp(powers, out=powers)  # In place, because the scores of a segmentation are large.
    return powers, powers.sum(axis=1, keepdims=True)


def softmax(scores: Array) -> Array:
    prob, sums = exponentials(scores)
    prob /= sums
    return prob


def run(layer: Softmax, scores: Array) -> Pass:
    prob = softmax(scores.reshape(layer.folded))

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(layer.folded)
        gradient = diff - np.einsum("oci,oci->oi", diff, prob)[:, None]
        gradient *= prob
        return [gradient.reshape(scores.shape)]

    return [prob.reshape(scores.shape)], backward
