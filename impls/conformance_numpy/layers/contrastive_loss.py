"""ContrastiveLoss pulls similar pairs of features (a, b) together, and pushes the others apart as far as a margin.

With d = |a - b|, the loss is the sum of the pairs' costs over 2N. Also da = dy / N * slope * (a - b), and db = -da.

    pair                             cost                   slope
    similar                          d^2                    1
    dissimilar                       max(margin - d, 0)^2   -(margin - d) / (d + 1e-4)
    dissimilar, `legacy_version`     max(margin - d^2, 0)   -1

A pair is similar if its label does not truncate to 0. A dissimilar pair that costs nothing has the gradient 0. Because
of the 1e-4, the gradient is not quite the derivative: it is halved at d = 1e-4.
"""

import numpy as np

from conformance.layers.bvlc.contrastive_loss import DISTANCE_GUARD, ContrastiveLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: ContrastiveLoss, first: Array, second: Array, labels: Array) -> Pass:
    similar = layer.similar(labels).ravel()
    difference = first.reshape(layer.rows) - second.reshape(layer.rows)
    squared = (difference[:, None, :] @ difference[:, :, None]).ravel()  # The dot product of each row with itself.
    distance = np.sqrt(squared)
    shortfall = np.maximum(layer.margin - (squared if layer.legacy_version else distance), 0)
    costs = np.where(similar, squared, shortfall if layer.legacy_version else shortfall**2)

    def backward(weight: Array) -> list[Array]:
        push = np.ones_like(distance) if layer.legacy_version else shortfall / (distance + DISTANCE_GUARD)
        slopes = np.where(similar, 1, -push)
        gradient = (weight / layer.batch * slopes)[:, None] * difference
        gradient[~(similar | (shortfall > 0))] = 0
        return [gradient.reshape(first.shape), -gradient.reshape(second.shape)]

    return [(costs.sum() / (2 * layer.batch)).astype(first.dtype)], backward
