import numpy as np

from conformance.layers.bvlc.scale import Scale
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers.bias import bias_diff


def run(layer: Scale, bottom: Array, factor: Array, bias: Array | None = None) -> Pass:
    factor = factor.reshape(layer.aligned)
    top = bottom * factor
    if bias is not None:
        top += bias.reshape(layer.aligned)

    def backward(diff: Array) -> list[Array]:
        factor_diff = np.einsum("bfa,bfa->f", diff.reshape(layer.folded), bottom.reshape(layer.folded))
        gradients = [diff * factor, factor_diff.reshape(layer.operand)]
        return gradients if bias is None else [*gradients, bias_diff(layer, diff)]

    return [top], backward
