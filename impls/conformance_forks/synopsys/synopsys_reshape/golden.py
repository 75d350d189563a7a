"""Reshape with a `pixelshuffler` of r spreads each run of r * r channels over blocks of r by r pixels.

    y[n, c, h * r + i, w * r + j] = x[n, (c * r + i) * r + j, h, w]

The diff goes back the same way. This is the order of Torch's `pixel_shuffle`, and not that of TensorFlow's
`depth_to_space`. `shape`, `axis` and `num_axes` are then ignored. With the default of 1, the layer is BVLC's Reshape.
"""

from conformance.schema.blobs import Array
from conformance_forks.synopsys.synopsys_reshape.definition import Reshape
from conformance_numpy.layers import Pass, reshape


def run(layer: Reshape, bottom: Array) -> Pass:
    r = layer.factor
    if r == 1:
        return reshape.run(layer, bottom)
    items, _, height, width = bottom.shape[:4]

    def backward(diff: Array) -> list[Array]:
        return [diff.reshape(items, -1, height, r, width, r).transpose(0, 1, 3, 5, 2, 4).reshape(bottom.shape)]

    blocks = bottom.reshape(items, -1, r, r, height, width).transpose(0, 1, 4, 2, 5, 3)
    return [blocks.reshape(layer.top_shapes[0])], backward
