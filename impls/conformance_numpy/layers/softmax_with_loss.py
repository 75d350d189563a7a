"""SoftmaxWithLoss is the negative logarithm of each label's probability, summed over the positions.

    p  = softmax(x)
    y  = -sum(log(max(p[label], FLT_MIN))) / divisor
    dx = dy * (p - one_hot(label)) / divisor

Because of the floor, a position costs at most 87.3365. The floor does not enter the gradient. Labels are truncated
toward zero. A position whose label is `ignore_label` adds nothing and has the gradient 0, even if its scores are NaN.

The divisor is at least 1, and `normalization` chooses it:

    VALID        the number of positions that are not ignored (the default, and `normalize: true`)
    FULL         the number of all positions
    BATCH_SIZE   the product of the axes before the class axis (also `normalize: false`)
    NONE         1
"""

import numpy as np

from conformance.layers.bvlc.softmax_with_loss import SoftmaxWithLoss
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.softmax import exponentials


def run(layer: SoftmaxWithLoss, scores: Array, label_values: Array) -> Pass:
    labels, counted = layer.labels(label_values)
    divisor = layer.divisor(int(np.count_nonzero(counted)))
    powers, sums = exponentials(scores.reshape(layer.folded))  # p is powers / sums.
    own = np.take_along_axis(powers, labels, axis=1) / sums
    loss = -np.log(np.maximum(own[counted], FLT_MIN)).sum(dtype=np.float64) / divisor

    def backward(weight: Array) -> list[Array]:
        scale = weight / scores.dtype.type(divisor)
        scales = np.where(counted, scale, 0 * scale)  # Caffe zeroes an ignored position before it scales.
        gradient = powers * (scales / sums)
        np.put_along_axis(gradient, labels, (own - 1) * scales, axis=1)
        if np.isnan(sums).any():  # A factor of 0 does not clear NaN.
            gradient = np.where(counted, gradient, scales)
        return [gradient.reshape(scores.shape)]

    return [loss.astype(scores.dtype)], backward
