"""MultinomialLogisticLoss is the mean negative logarithm of each label's probability, which the first bottom holds.

    p         = max(x[label], 1e-20)
    y         = -sum(log(p)) / N
    dx[label] = -dy / N / p, and dx is 0 elsewhere

The probabilities need not add up to 1. The floor enters the gradient too, which is huge and not 0 below it. A label is
truncated toward zero, and is an index into the flattened item.
"""

import numpy as np

from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.bvlc.multinomial_logistic_loss import MultinomialLogisticLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: MultinomialLogisticLoss, prob: Array, label_values: Array) -> Pass:
    own = np.arange(layer.batch), layer.labels(label_values).ravel()
    floored = np.maximum(prob.reshape(layer.rows)[own], LOG_FLOOR)

    def backward(weight: Array) -> list[Array]:
        gradient = np.zeros(layer.rows, prob.dtype)
        gradient[own] = -weight / layer.batch / floored
        return [gradient.reshape(prob.shape)]

    return [-np.log(floored).mean()], backward
