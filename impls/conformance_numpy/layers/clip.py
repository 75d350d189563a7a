"""Clip limits each value to a range. It exists only on master.

    y  = max(min, min(x, max))
    dx = dy * (min <= x <= max)

The gradient passes at both bounds. Caffe multiplies by the condition, so a diff that is not finite gives NaN outside
them. NaN becomes `min`, and so does everything if `min` exceeds `max`.
"""

import numpy as np

from conformance.layers.bvlc.clip import Clip
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Clip, x: Array) -> Pass:
    top = np.where(np.isnan(x), layer.min, np.clip(x, layer.min, layer.ceiling)).astype(x.dtype, copy=False)
    return [top], lambda diff: [diff * ((layer.min <= x) & (x <= layer.max))]
