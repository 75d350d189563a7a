import numpy as np

from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.bvlc.multinomial_logistic_loss import MultinomialLogisticLoss
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: MultinomialLogisticLoss, prob: Array, label_values: Array) -> Pass:
    places = np.arange(layer.batch), layer.labels(label_values)[:, 0]
    own = np.maximum(prob.reshape(layer.rows)[places], LOG_FLOOR)

    def backward(weight: Array) -> list[Array]:
        gradient = np.zeros(layer.rows, prob.dtype)
        gradient[places] = -weight / layer.batch / own
        return [gradient.reshape(prob.shape)]

    return [-np.log(own).mean()], backward
