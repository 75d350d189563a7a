"""EuclideanLoss is half the squared distance between two bottoms a and b, averaged over the items.

    y  = sum((a - b)^2) / 2N
    da = dy * (a - b) / N
    db = -da

The sum is divided by the number of items, and not by the number of values. The bottoms may differ in shape if their
items have the same size; nothing broadcasts.
"""

import numpy as np

from conformance.layers.bvlc.euclidean_loss import EuclideanLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: EuclideanLoss, first: Array, second: Array) -> Pass:
    difference = first - second.reshape(first.shape)
    loss = np.square(difference).sum() / (2 * layer.batch)

    def backward(weight: Array) -> list[Array]:
        gradient = difference * (weight / layer.batch)
        return [gradient, -gradient.reshape(second.shape)]

    return [loss.astype(first.dtype)], backward
