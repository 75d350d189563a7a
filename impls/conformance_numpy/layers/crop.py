"""Crop cuts a window out of the first bottom. From `axis` on, the window has the sizes of the second bottom.

    y          = x[window]
    dx[window] = dy, and dx is 0 elsewhere

The window starts at `offset`, which is 0 by default: in the corner, and not in the centre. One offset applies to every
cropped axis. The second bottom's values are not read, and it gets no gradient.
"""

import numpy as np

from conformance.layers.bvlc.crop import Crop
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Crop, bottom: Array, reference: Array) -> Pass:
    def backward(diff: Array) -> list[Array]:
        gradient = np.zeros(bottom.shape, diff.dtype)
        gradient[layer.window] = diff
        return [gradient]

    return [bottom[layer.window]], backward
