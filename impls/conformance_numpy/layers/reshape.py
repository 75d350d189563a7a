from conformance.backend import Array
from conformance.layers.reshape import Reshape
from conformance_numpy.layers import Pass


def run(layer: Reshape, bottom: Array) -> Pass:
    return [bottom.reshape(layer.top_shapes[0])], lambda diff: [diff.reshape(bottom.shape)]
