from conformance.backend import Array
from conformance.layers.threshold import Threshold
from conformance_numpy.layers import Pass


def run(layer: Threshold, x: Array) -> Pass:
    return [(x > layer.threshold).astype(x.dtype)], None
