from conformance.backend import Array
from conformance.layers.flatten import Flatten
from conformance_numpy.layers import Pass


def run(layer: Flatten, bottom: Array) -> Pass:
    return [bottom.reshape(layer.top_shapes[0])], lambda diff: [diff.reshape(bottom.shape)]
