import numpy as np

from conformance.layers.bvlc.contrastive_loss import DISTANCE_GUARD, ContrastiveLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: ContrastiveLoss, first: Array, second: Array, labels: Array) -> Pass:
    similar = layer.similar(labels)
    difference = first.reshape(layer.rows) - second.reshape(layer.rows)
    squared = (difference[:, None] @ difference[..., None])[:, 0]
    distance = np.sqrt(squared)
    shortfall = np.maximum(layer.margin - (squared if layer.legacy_version else distance), 0)
    losses = np.where(similar, squared, shortfall if layer.legacy_version else shortfall**2)

    def backward(weight: Array) -> list[Array]:
        push = np.ones_like(distance) if layer.legacy_version else shortfall / (distance + DISTANCE_GUARD)
        gradient = np.multiply(difference, np.where(similar, 1, -push) * (weight / layer.batch), out=difference)
        gradient[~(similar | (shortfall > 0))[:, 0]] = 0
        return [gradient.reshape(first.shape), -gradient.reshape(second.shape)]

    return [(losses.sum() / (2 * layer.batch)).astype(first.dtype)], backward
