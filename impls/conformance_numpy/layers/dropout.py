from conformance.layers.bvlc.dropout import Dropout
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine


def run(layer: Dropout, x: Array) -> Pass:
    """Only what is not random comes here: the identity, or NaN everywhere."""
    return [affine(x, layer.factor, 0)], lambda diff: [affine(diff, layer.factor, 0)]
