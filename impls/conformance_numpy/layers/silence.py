import numpy as np

from conformance.backend import Array
from conformance.layers.silence import Silence
from conformance_numpy.layers import Pass


def run(layer: Silence, *bottoms: Array) -> Pass:
    return [], lambda: [np.zeros(bottom.shape, bottom.dtype) for bottom in bottoms]
