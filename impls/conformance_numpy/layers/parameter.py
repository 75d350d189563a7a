from conformance.backend import Array
from conformance.layers.parameter import Parameter
from conformance_numpy.layers import Pass


def run(layer: Parameter, blob: Array) -> Pass:
    return [blob], lambda diff: [diff]
