"""InfogainLoss weighs the logarithms of all the classes' probabilities by the label's row of a matrix H.

    p  = softmax(x)
    y  = -sum(H[label] * log(max(p, 1e-20))) / divisor
    dx = dy * (p * sum(H[label]) - H[label]) / divisor

The layer applies the softmax itself, although Caffe's documentation asks for probabilities. The optional second top is
p, and its diff is not read. H is the third bottom, or else the file that `source` names, and gets no gradient.

The floor of 1e-20 does not enter the gradient. Labels, ignored positions and the divisor are as in SoftmaxWithLoss.
"""

import numpy as np

from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.bvlc.infogain_loss import InfogainLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.softmax import softmax


def run(layer: InfogainLoss, scores: Array, label_values: Array, *rest: Array) -> Pass:
    matrix = layer.matrix(scores, label_values, *rest)
    labels, counted = layer.labels(label_values)
    divisor = layer.divisor(int(np.count_nonzero(counted)))
    prob = softmax(scores.reshape(layer.folded))
    rows = matrix.take(labels[:, 0], axis=0).swapaxes(1, 2)  # H[label], laid out as the scores are.
    losses = -np.einsum("oci,oci->oi", rows, np.log(np.clip(prob, LOG_FLOOR, 1)))
    loss = losses[counted[:, 0]].sum(dtype=np.float64) / divisor

    def backward(weight: Array, *unread: Array) -> list[Array]:
        gradient = np.where(counted, prob * matrix.sum(axis=1)[labels] - rows, 0)
        gradient *= weight / divisor
        return [gradient.reshape(scores.shape)]

    tops = [loss.astype(scores.dtype)]
    if layer.top_count == 2:
        tops.append(prob.reshape(scores.shape))
    return tops, backward
