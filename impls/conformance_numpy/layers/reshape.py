from conformance.layers.bvlc.reshape import Reshape
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Reshape, bottom: Array) -> Pass:
    return [bottom.reshape(layer.top_shapes[0])], lambda diff: [diff.reshape(bottom.shape)]
