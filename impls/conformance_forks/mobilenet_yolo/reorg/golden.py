"""Reorg turns a bottom of shape (N, C, H, W) into a top of shape (N, C * s², H / s, W / s), where s is the stride.

It follows Darknet, which is not a space-to-depth of the bottom. It reads the bottom's memory as an image z of shape
(N, C / s², H * s, W * s), takes a space-to-depth of that, and gives the result the top's shape:

    y.reshape(N, s, s, C / s², H, W)[n, a, b, c, i, j] = z[n, c, i * s + a, j * s + b]

With `reverse` it is an ordinary depth-to-space, whose top has the shape of z:

    y[n, c, i * s + a, j * s + b] = x.reshape(N, s, s, C / s², H, W)[n, a, b, c, i, j]

So the two do not undo each other. Caffe's backward reads a buffer that nothing fills, and so dx = 0.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.reorg.definition import Reorg
from conformance_numpy.layers import Pass


def run(layer: Reorg, x: Array) -> Pass:
    s, (items, _, height, width) = layer.stride, layer.legacy_shape(x.shape)
    if layer.reverse:
        moved = x.reshape(items, s, s, -1, height, width).transpose(0, 3, 4, 1, 5, 2)
    else:
        moved = x.reshape(items, -1, height, s, width, s).transpose(0, 3, 5, 1, 2, 4)
    return [moved.reshape(layer.top_shapes[0])], lambda diff: [np.zeros_like(x)]
