import numpy as np

from conformance.layers.bvlc.softmax_with_loss import SoftmaxWithLoss
from conformance.layers.tolerance import FLT_MIN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.softmax import exponentials


def run(layer: SoftmaxWithLoss, scores: Array, label_values: Array) -> Pass:
    labels, counted = layer.labels(label_values)
    divisor = layer.divisor(int(np.count_nonzero(counted)))
    powers, total = exponentials(scores.reshape(layer.folded), 1)
    own = np.take_along_axis(powers, labels, 1) / total
    losses = np.where(counted, -np.log(np.maximum(own, FLT_MIN)), 0)
    loss = losses.sum(dtype=np.float64) / divisor

    def backward(weight: Array) -> list[Array]:
        # (probability - one_hot(label)) * weight / divisor, whether or not the floor was reached.
        scale = weight / scores.dtype.type(divisor)
        gradient = np.multiply(powers, counted * scale / total, out=powers)
        np.put_along_axis(gradient, labels, (own - 1) * counted * scale, 1)
        if np.isnan(total).any():  # NaN survives the mask, but not in an ignored position's gradient.
            np.copyto(gradient, 0 * scale, where=~counted)
        return [gradient.reshape(scores.shape)]

    return [loss.astype(scores.dtype)], backward
