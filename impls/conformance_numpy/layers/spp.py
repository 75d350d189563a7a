"""SPP, spatial pyramid pooling, pools each plane into 1x1, 2x2, 4x4, ... bins, for `pyramid_height` levels.

This is not adaptive pooling. A level with b bins along a side is an ordinary Pooling with

    kernel = stride = ceil(size / b)
    pad    = (kernel * b - size + 1) // 2

so AVE counts the padding. Each level's top is flattened for each item, and the levels are joined from coarse to fine.
A single level is not flattened. The bottom's gradient is the sum of the levels' gradients.
"""

from functools import reduce

import numpy as np

from conformance.layers.bvlc.spp import SPP
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.pooling import pool


def run(layer: SPP, bottom: Array) -> Pass:
    levels = [pool(layer.method, windows, bottom) for windows in layer.levels]
    top = np.concatenate([level_top.reshape(len(bottom), -1) for level_top, _ in levels], axis=1)

    def backward(diff: Array) -> list[Array]:
        gradients = (level_backward(part) for (_, level_backward), part in zip(levels, layer.by_level(diff)))
        return [reduce(np.add, gradients)]

    return [top.reshape(layer.top_shapes[0])], backward
