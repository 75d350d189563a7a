import numpy as np

from conformance.layers.bvlc.elu import ELU
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import rectified_gradient


def run(layer: ELU, x: Array) -> Pass:
    top = np.exp(np.minimum(x, 0))
    top -= 1
    top *= layer.alpha
    top += np.maximum(x, 0)
    return [top], lambda diff: [rectified_gradient(x, layer.alpha + top, diff)]
