"""SigmoidCrossEntropyLoss is the binary cross-entropy of each logit x with its target t.

    y  = sum(log(1 + exp(-|x|)) - x * (t - (x >= 0))) / divisor
    dx = dy * (sigmoid(x) - t) / divisor

Nothing is clamped, and a target may be any number. An infinite logit makes the loss NaN. A target that truncates to
`ignore_label` adds nothing to the loss, and its logit has the gradient 0.

The divisor is chosen as in SoftmaxWithLoss, with each logit as a position. But by default it is N, although Caffe's
schema says VALID.
"""

import numpy as np

from conformance.layers.bvlc.sigmoid_cross_entropy_loss import SigmoidCrossEntropyLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import sigmoid


def run(layer: SigmoidCrossEntropyLoss, x: Array, target_values: Array) -> Pass:
    targets, ignored = target_values.reshape(x.shape), ~layer.counted(target_values)
    divisor = layer.divisor(x.size - int(np.count_nonzero(ignored)))
    # The exponent is -|x|. Caffe multiplies by the condition to get it, which makes NaN of an infinite x.
    losses = np.log(1 + np.exp(x - 2 * x * (x >= 0))) - x * (targets - (x >= 0))
    losses[ignored] = 0

    def backward(weight: Array) -> list[Array]:
        gradient = sigmoid(x) - targets
        gradient[ignored] = 0
        return [gradient * (weight / divisor)]

    return [(losses.sum() / divisor).astype(x.dtype)], backward
