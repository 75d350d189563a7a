"""HingeLoss asks the label's score to be at least 1, and every other score of the flattened item to be at most -1.

With s = 1 for the label's class and -1 for the others, and h = max(1 - s * x, 0):

    L1   y = sum(h) / N     dx = -s * dy / N * (h > 0)
    L2   y = sum(h^2) / N   dx = -s * dy / N * 2h

Each class is held to the margin on its own, and not against the label's score. A score on the margin or a NaN costs
nothing and has the gradient 0. Labels are truncated toward zero, and only the first N are read.
"""

import numpy as np

from conformance.layers.bvlc.hinge_loss import HingeLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: HingeLoss, scores: Array, label_values: Array) -> Pass:
    x = scores.reshape(layer.rows)
    own = np.arange(layer.batch), layer.labels(label_values).ravel()
    hinges = np.fmax(1 + x, 0)  # fmax passes over NaN.
    hinges[own] = np.fmax(1 - x[own], 0)
    total = np.square(hinges).sum() if layer.squared else hinges.sum()

    def backward(weight: Array) -> list[Array]:
        scale = scores.dtype.type(weight / layer.batch)
        gradient = hinges * (2 * scale) if layer.squared else (hinges > 0) * scale
        gradient[own] = -gradient[own]
        return [gradient.reshape(scores.shape)]

    return [(total / layer.batch).astype(scores.dtype)], backward
