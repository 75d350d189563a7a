from conformance.backend import Array
from conformance.layers.dropout import Dropout
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import affine


def run(layer: Dropout, x: Array) -> Pass:
    """Only what is not random comes here: the identity, or NaN everywhere."""
    return [affine(x, layer.factor, 0)], lambda diff: [affine(diff, layer.factor, 0)]
