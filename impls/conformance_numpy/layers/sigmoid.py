from conformance.backend import Array
from conformance.layers.sigmoid import Sigmoid
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import logistic


def run(layer: Sigmoid, x: Array) -> Pass:
    top = logistic(x)
    return [top], lambda diff: [(1 - top) * top * diff]
