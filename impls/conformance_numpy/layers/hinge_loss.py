import numpy as np

from conformance.layers.bvlc.hinge_loss import HingeLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.euclidean_loss import sum_of_squares


def run(layer: HingeLoss, scores: Array, label_values: Array) -> Pass:
    rows, own = scores.reshape(layer.rows), (np.arange(layer.batch), layer.labels(label_values)[:, 0])
    hinges = 1 + rows
    hinges[own] = 1 - rows[own]
    np.fmax(hinges, np.zeros(layer.item_size, scores.dtype), out=hinges)  # NaN becomes 0.
    total = sum_of_squares(hinges) if layer.squared else hinges.sum()

    def backward(weight: Array) -> list[Array]:
        slopes, factor = (hinges, 2) if layer.squared else (hinges > 0, 1)
        gradient = np.multiply(slopes, weight * factor / layer.batch, out=hinges)
        gradient[own] *= -1
        return [gradient.reshape(scores.shape)]

    return [(total / layer.batch).astype(scores.dtype)], backward
