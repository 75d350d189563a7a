from conformance.layers.bvlc.sigmoid import Sigmoid
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import logistic


def run(layer: Sigmoid, x: Array) -> Pass:
    top = logistic(x)
    return [top], lambda diff: [(1 - top) * top * diff]
