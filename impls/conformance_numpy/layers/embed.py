"""Embed looks up a row of the weights for each index in its bottom, and appends the rows as a new last axis.

    y[i]  = w[x[i]] + bias
    dw[r] = the sum of dy[i] over every i with x[i] = r
    dbias = the sum of dy[i]

The bias is on by default. Indices are truncated toward zero, and get no gradient.
"""

from conformance.layers.bvlc.embed import Embed
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._rows import sum_into_rows


def run(layer: Embed, indices: Array, weights: Array, bias: Array | None = None) -> Pass:
    rows = layer.rows(indices)
    top = weights.take(rows, axis=0)
    if bias is not None:
        top += bias

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(top.shape)
        gradients = [sum_into_rows(weights.shape, rows, diff)]
        if bias is not None:
            gradients.append(diff.sum(axis=0))
        return gradients

    return [top.reshape(layer.top_shapes[0])], backward
