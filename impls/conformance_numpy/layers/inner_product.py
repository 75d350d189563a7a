"""InnerProduct is a fully connected layer. The axes from `axis` on are flattened into a row, and the earlier ones stay.

    y     = x @ w.T + bias
    dx    = dy @ w
    dw    = dy.T @ x
    dbias = the sum of the rows of dy

The weights are (outputs, inputs). With `transpose`, they and their gradient are stored as (inputs, outputs).
"""

import numpy as np

from conformance.layers.bvlc.inner_product import InnerProduct
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def matmul(left: Array, right: Array) -> Array:
    """`left @ right`. NumPy's own product is very slow where each sum has a single term, as for a batch of one."""
    if left.shape[-1] == 1:
        return np.asarray(np.einsum("...ik,...kj->...ij", left, right))
    return left @ right


def run(layer: InnerProduct, bottom: Array, weights: Array, bias: Array | None = None) -> Pass:
    x = bottom.reshape(layer.rows, layer.inputs)
    w = weights.T if layer.transpose else weights
    top = x @ w.T
    if bias is not None:
        top += bias

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(top.shape)
        weight_diff = matmul(x.T, diff) if layer.transpose else matmul(diff.T, x)
        gradients = [(diff @ w).reshape(bottom.shape), weight_diff]
        if bias is not None:
            gradients.append(diff.sum(axis=0))
        return gradients

    return [top.reshape(layer.top_shapes[0])], backward
