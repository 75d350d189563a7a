"""Threshold gives 1 where x is strictly greater than `threshold`, and 0 elsewhere. It has no backward pass.

NaN gives 0. The threshold is a float32 as x is, so 0.1 does not exceed 0.1.
"""

from conformance.layers.bvlc.threshold import Threshold
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Threshold, x: Array) -> Pass:
    return [(x > layer.threshold).astype(x.dtype)], None
