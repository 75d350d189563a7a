import numpy as np

from conformance.layers.bvlc.lrn import LRN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: LRN, bottom: Array) -> Pass:
    values = bottom.reshape(layer.folded)
    scale = layer.window_sums(np.square(values))
    scale *= layer.weight
    scale += layer.k
    # For a number, NumPy may take a square root, which differs from C's pow at -inf.
    factor = scale ** (np.full_like(scale, -layer.beta) if layer.alpha < 0 else -layer.beta)
    top = values * factor

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(layer.folded)
        gradient = layer.window_sums(diff * top / scale)
        gradient *= values
        gradient *= -2 * layer.weight * layer.beta
        gradient += diff * factor
        return [gradient.reshape(bottom.shape)]

    return [top.reshape(bottom.shape)], backward
