"""Slice cuts its bottom along `axis`, which the older field `slice_dim` may name instead, into one piece for each top.

Each `slice_point` is the position of a cut, and not the size of a piece. Without any, the pieces are equal. Backward
joins the diffs.
"""

import numpy as np

from conformance.layers.bvlc.slice import Slice
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Slice, bottom: Array) -> Pass:
    tops = np.split(bottom, layer.points or layer.top_count, layer.axis)
    return tops, lambda *diffs: [np.concatenate(diffs, layer.axis)]
