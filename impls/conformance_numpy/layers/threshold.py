from conformance.layers.bvlc.threshold import Threshold
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Threshold, x: Array) -> Pass:
    return [(x > layer.threshold).astype(x.dtype)], None
