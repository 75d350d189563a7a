import numpy as np

from conformance.layers.bvlc.im2col import Im2col
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import add_to_windows, canvas, windows, with_padding


def run(layer: Im2col, bottom: Array) -> Pass:
    view = windows(layer, with_padding(layer, bottom))
    top = np.moveaxis(view, 1 + layer.rank, 0).copy()  # (item, channel, *kernel, *positions)

    def backward(diff: Array) -> list[Array]:
        padded, image = canvas(layer, diff.dtype)
        add_to_windows(layer, windows(layer, padded), np.moveaxis(diff.reshape(top.shape), 0, 1 + layer.rank))
        return [image.reshape(bottom.shape)]

    return [top.reshape(layer.top_shapes[0])], backward
