import numpy as np

from conformance.layers.bvlc.inner_product import InnerProduct
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def matmul(left: Array, right: Array) -> Array:
    """`left @ right`, which is slow where each sum has a single term."""
    return np.asarray(np.einsum("...ik,...kj->...ij", left, right) if left.shape[-1] == 1 else left @ right)


def run(layer: InnerProduct, bottom: Array, weights: Array, bias: Array | None = None) -> Pass:
    rows = bottom.reshape(layer.rows, layer.inputs)
    matrix = weights if layer.transpose else weights.T
    top = rows @ matrix
    if bias is not None:
        top += bias

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(top.shape)
        weight_diff = matmul(rows.T, diff) if layer.transpose else matmul(diff.T, rows)
        gradients = [(diff @ matrix.T).reshape(bottom.shape), weight_diff]
        return gradients if bias is None else [*gradients, diff.sum(0)]

    return [top.reshape(layer.top_shapes[0])], backward
