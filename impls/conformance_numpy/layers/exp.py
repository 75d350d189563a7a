import numpy as np

from conformance.layers.bvlc.exp import Exp
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine


def run(layer: Exp, x: Array) -> Pass:
    top = affine(np.exp(affine(x, layer.inner_scale, 0)), layer.outer_scale, 0)
    return [top], lambda diff: [top * diff * layer.inner_scale]
