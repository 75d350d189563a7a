import numpy as np

from conformance.layers.bvlc.bnll import BNLL
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: BNLL, x: Array) -> Pass:
    top = np.log1p(np.exp(-np.abs(x)))
    top += np.maximum(x, 0)

    def backward(diff: Array) -> list[Array]:
        power = np.exp(np.minimum(x, layer.cap))
        return [diff * power / (power + 1)]

    return [top], backward
