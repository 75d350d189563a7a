import numpy as np

from conformance.backend import Array
from conformance.layers.tanh import TanH
from conformance_numpy.layers import Pass


def run(layer: TanH, x: Array) -> Pass:
    top = np.tanh(x)
    return [top], lambda diff: [(1 - top * top) * diff]
