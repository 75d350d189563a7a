import numpy as np

from conformance.layers.bvlc.abs_val import AbsVal
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: AbsVal, x: Array) -> Pass:
    return [np.abs(x)], lambda diff: [np.subtract(x > 0, x < 0, dtype=np.int8) * diff]
