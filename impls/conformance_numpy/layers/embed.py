import numpy as np

from conformance.backend import Array
from conformance.layers.embed import Embed
from conformance_numpy.layers import Pass


def run(layer: Embed, indices: Array, weights: Array, bias: Array | None = None) -> Pass:
    rows = layer.rows(indices)
    top = weights.take(rows, 0)
    if bias is not None:
        top += bias

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(top.shape)
        weight_diff = np.zeros(weights.size, diff.dtype)
        cells = rows[:, None] * layer.num_output + np.arange(layer.num_output)
        np.add.at(weight_diff, cells.ravel(), diff.ravel())  # Several times faster on flat arrays than on rows.
        return [weight_diff.reshape(weights.shape)] + ([] if bias is None else [diff.sum(0)])

    return [top.reshape(layer.top_shapes[0])], backward
