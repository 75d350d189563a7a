import numpy as np

from conformance.layers.bvlc.sigmoid_cross_entropy_loss import SigmoidCrossEntropyLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.lstm_unit import sigmoid


def run(layer: SigmoidCrossEntropyLoss, logits: Array, target_values: Array) -> Pass:
    targets, counted = target_values.reshape(logits.shape), layer.counted(target_values)
    divisor = layer.divisor(int(np.count_nonzero(counted)))
    positive = logits >= 0
    # The exponent is -|x|, written as Caffe writes it: an infinite x gives NaN.
    losses = np.log1p(np.exp(logits - 2 * logits * positive)) - logits * (targets - positive)
    np.copyto(losses, 0, where=~counted)

    def backward(weight: Array) -> list[Array]:
        gradient = sigmoid(logits) - targets
        np.copyto(gradient, 0, where=~counted)
        gradient *= weight / divisor
        return [gradient]

    return [(losses.sum() / divisor).astype(logits.dtype)], backward
