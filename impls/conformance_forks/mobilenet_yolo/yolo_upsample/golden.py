"""Upsample repeats each value in a square of `scale` by `scale` cells.

    y[n, c, i, j]  = x[n, c, i // scale, j // scale]
    dx[n, c, i, j] = the sum of dy over that value's square

The default scale is 1, which copies the bottom.
"""

from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.yolo_upsample.definition import Upsample
from conformance_numpy.layers import Pass


def run(layer: Upsample, x: Array) -> Pass:
    scale, (items, channels, height, width) = layer.scale, x.shape

    def backward(diff: Array) -> list[Array]:
        return [diff.reshape(items, channels, height, scale, width, scale).sum((3, 5))]

    return [x.repeat(scale, 2).repeat(scale, 3)], backward
