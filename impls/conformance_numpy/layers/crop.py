import numpy as np

from conformance.layers.bvlc.crop import Crop
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Crop, bottom: Array, reference: Array) -> Pass:
    def backward(diff: Array) -> list[Array]:
        gradient = np.zeros(bottom.shape, diff.dtype)
        gradient[layer.window] = diff
        return [gradient]

    return [bottom[layer.window]], backward
