import numpy as np

from conformance.layers.bvlc.log import Log
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine


def run(layer: Log, x: Array) -> Pass:
    argument = affine(x, layer.scale, layer.shift)
    return [np.log(argument) * layer.base_scale], lambda diff: [1 / argument * layer.diff_scale * diff]
