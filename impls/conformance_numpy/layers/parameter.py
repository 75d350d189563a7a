"""Parameter has no bottom, and gives its learned blob as its top. The blob's gradient is the top's diff."""

from conformance.layers.bvlc.parameter import Parameter
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Parameter, blob: Array) -> Pass:
    return [blob], lambda diff: [diff]
