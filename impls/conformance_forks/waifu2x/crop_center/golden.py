"""CropCenter removes a margin from both ends of every axis.

    y          = x[window], where window = [m : size - m] for each axis and its crop_size m
    dx[window] = dy, and dx is 0 elsewhere

`crop_size` is the width of a margin, and not the size of the top. It has an entry for every axis, the batch included.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.waifu2x.crop_center.definition import CropCenter
from conformance_numpy.layers import Pass


def run(layer: CropCenter, bottom: Array) -> Pass:
    window = tuple(slice(margin, size - margin) for margin, size in zip(layer.margins, bottom.shape))

    def backward(diff: Array) -> list[Array]:
        gradient = np.zeros(bottom.shape, diff.dtype)
        gradient[window] = diff
        return [gradient]

    return [bottom[window].copy()], backward
