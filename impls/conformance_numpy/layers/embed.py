import numpy as np

from conformance.layers.bvlc.embed import Embed
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Embed, indices: Array, weights: Array, bias: Array | None = None) -> Pass:
    rows = layer.rows(indices)
    top = weights.take(rows, 0)
    if bias is not None:
        top += bias

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(top.shape)
        weight_diff = np.zeros(weights.shape, diff.dtype)
        # Adding is slow, so each row's first diff is copied, and the rest are added as a flat list.
        picked, first = np.unique(rows, return_index=True)
        weight_diff[picked] = diff[first]
        cells = np.delete(rows, first)[:, None] * layer.num_output + np.arange(layer.num_output)
        np.add.at(weight_diff.ravel(), cells.ravel(), np.delete(diff, first, 0).ravel())
        return [weight_diff] + ([] if bias is None else [diff.sum(0)])

    return [top.reshape(layer.top_shapes[0])], backward
