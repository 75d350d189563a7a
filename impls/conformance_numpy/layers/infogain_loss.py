import numpy as np

from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.bvlc.infogain_loss import InfogainLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.softmax import exponentials


def run(layer: InfogainLoss, scores: Array, label_values: Array, *rest: Array) -> Pass:
    matrix = layer.matrix(scores, label_values, *rest)
    labels, counted = layer.labels(label_values)
    divisor = layer.divisor(int(np.count_nonzero(counted)))
    prob, total = exponentials(scores.reshape(layer.folded), 1)
    prob /= total
    rows = matrix[labels[:, 0]].transpose(0, 2, 1)
    logs = np.maximum(prob, LOG_FLOOR)
    losses = -np.einsum("ocs,ocs->os", rows, np.log(logs, out=logs))
    loss = losses[counted[:, 0]].sum(dtype=np.float64) / divisor

    def backward(weight: Array, *unread: Array) -> list[Array]:
        gradient = prob * matrix.sum(1)[labels]
        gradient -= rows
        np.copyto(gradient, 0, where=~counted)
        gradient *= weight / divisor
        return [gradient.reshape(scores.shape)]

    return [loss.astype(scores.dtype), prob.reshape(scores.shape)][: layer.top_count], backward
