"""Upsample puts each value back where a MAX pooling found it. Within each flattened plane:

    y[mask[i]] = x[i], and every other cell of y is 0
    dx[i]      = dy[mask[i]]

An index is `row * width + column` in the top's plane, and any fraction is dropped. Where an index is repeated, the last
value wins, and yet each of them gets the diff.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.segnet.segnet_upsample.definition import Upsample
from conformance_numpy.layers import Pass


def cells_of(layer: Upsample, mask: Array) -> Array:
    """For each value of the bottom, its index in the whole top."""
    planes = np.arange(mask.shape[0] * mask.shape[1]).reshape(*mask.shape[:2], 1, 1)
    return np.ravel(planes * layer.size[0] * layer.size[1] + mask.astype(np.intp))


def run(layer: Upsample, bottom: Array, mask: Array) -> Pass:
    cells = cells_of(layer, mask)
    top = np.zeros(layer.top_shapes[0], bottom.dtype)
    top.put(cells, bottom)  # This writes in order, so the last of several values stays.
    return [top], lambda diff: [diff.take(cells).reshape(bottom.shape)]
