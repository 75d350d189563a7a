"""Concat joins its bottoms along `axis`, which the older field `concat_dim` may name instead.

Backward cuts the diff at the same places, and gives each bottom its piece.
"""

import numpy as np

from conformance.layers.bvlc.concat import Concat
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Concat, *bottoms: Array) -> Pass:
    joints = np.cumsum(layer.sizes)[:-1]
    return [np.concatenate(bottoms, layer.axis)], lambda diff: np.split(diff, joints, layer.axis)
