import numpy as np

from conformance.layers.bvlc.concat import Concat
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Concat, *bottoms: Array) -> Pass:
    top = np.concatenate(bottoms, layer.axis)
    return [top], lambda diff: np.split(diff, np.cumsum(layer.sizes[:-1], dtype=int), layer.axis)
