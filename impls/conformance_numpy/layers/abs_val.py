import numpy as np

from conformance.backend import Array
from conformance.layers.abs_val import AbsVal
from conformance_numpy.layers import Pass


def run(layer: AbsVal, x: Array) -> Pass:
    return [np.abs(x)], lambda diff: [np.subtract(x > 0, x < 0, dtype=np.int8) * diff]
