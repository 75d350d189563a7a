"""Im2col gives the windows that Convolution would see, with each tap t of each channel c as a channel of the top.

    cell                  = p * stride + t * dilation - pad
    y[n, c * taps + t, p] = x[n, c, cell], or 0 in the padding
    dx[n, c, cell]        = the sum of dy[n, c * taps + t, p] over every t and p that lie on the cell

Taps are counted in row-major order. The positions p keep their spatial axes, and `group` is ignored.
"""

import numpy as np

from conformance.layers.bvlc.im2col import Im2col
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import add_to_windows, pad_image, unpad_image, windows, zero_image


def run(layer: Im2col, bottom: Array) -> Pass:
    item_axis = 1 + layer.rank  # In the view of the windows, the channel and the taps come before the item.
    top = np.moveaxis(windows(layer, pad_image(layer, bottom)), item_axis, 0).copy()

    def backward(diff: Array) -> list[Array]:
        padded = zero_image(layer, diff.dtype)
        add_to_windows(layer, windows(layer, padded), np.moveaxis(diff.reshape(top.shape), 0, item_axis))
        return [unpad_image(layer, padded).reshape(bottom.shape)]

    return [top.reshape(layer.top_shapes[0])], backward
