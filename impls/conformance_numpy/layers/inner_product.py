from conformance.backend import Array
from conformance.layers.inner_product import InnerProduct
from conformance_numpy.layers import Pass


def run(layer: InnerProduct, bottom: Array, weights: Array, bias: Array | None = None) -> Pass:
    rows = bottom.reshape(layer.rows, layer.inputs)
    matrix = weights if layer.transpose else weights.T
    top = rows @ matrix
    if bias is not None:
        top += bias

    def backward(diff: Array) -> list[Array]:
        diff = diff.reshape(top.shape)
        gradients = [(diff @ matrix.T).reshape(bottom.shape), rows.T @ diff if layer.transpose else diff.T @ rows]
        return gradients if bias is None else [*gradients, diff.sum(0)]

    return [top.reshape(layer.top_shapes[0])], backward
