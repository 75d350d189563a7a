import numpy as np

from conformance.layers.bvlc.euclidean_loss import EuclideanLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass

_BLOCK = 1024


def sum_of_squares(values: Array) -> Array:
    """Short dot products, added pairwise: as fast as one long one, which would drift."""
    blocks, rest = np.split(values.ravel(), [values.size - values.size % _BLOCK])
    return np.asarray((blocks.reshape(-1, 1, _BLOCK) @ blocks.reshape(-1, _BLOCK, 1)).sum() + rest @ rest)


def run(layer: EuclideanLoss, first: Array, second: Array) -> Pass:
    difference = first - second.reshape(first.shape)

    def backward(weight: Array) -> list[Array]:
        gradient = np.multiply(difference, weight / layer.batch, out=difference)
        return [gradient, -gradient.reshape(second.shape)]

    return [(sum_of_squares(difference) / (2 * layer.batch)).astype(first.dtype)], backward
