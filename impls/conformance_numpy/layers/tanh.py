import numpy as np

from conformance.layers.bvlc.tanh import TanH
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: TanH, x: Array) -> Pass:
    top = np.tanh(x)
    return [top], lambda diff: [(1 - top * top) * diff]
