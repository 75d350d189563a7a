from conformance.layers.bvlc.swish import Swish
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine, logistic


def run(layer: Swish, x: Array) -> Pass:
    gate = logistic(affine(x, layer.beta, 0))
    top = x * gate
    return [top], lambda diff: [((1 - gate) * top * layer.beta + gate) * diff]
