from functools import reduce

import numpy as np

from conformance.layers.bvlc.spp import SPP
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.pooling import pool


def run(layer: SPP, bottom: Array) -> Pass:
    tops, backwards = zip(*(pool(layer.method, windows, bottom) for windows in layer.levels))
    joined = np.hstack([top.reshape(len(top), -1) for (top,) in tops])

    def backward(diff: Array) -> list[Array]:
        return [reduce(np.add, (of_level(part) for of_level, part in zip(backwards, layer.by_level(diff))))]

    return [joined.reshape(layer.top_shapes[0])], backward
