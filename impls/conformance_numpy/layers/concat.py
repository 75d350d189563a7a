import numpy as np

from conformance.backend import Array
from conformance.layers.concat import Concat
from conformance_numpy.layers import Pass


def run(layer: Concat, *bottoms: Array) -> Pass:
    top = np.concatenate(bottoms, layer.axis)
    return [top], lambda diff: np.split(diff, np.cumsum(layer.sizes[:-1], dtype=int), layer.axis)
