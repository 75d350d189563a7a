import numpy as np

from conformance.layers.bvlc._operand import Aligned
from conformance.layers.bvlc.bias import Bias
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def bias_diff(layer: Aligned, diff: Array) -> Array:
    return np.reshape(np.einsum("bfa->f", diff.reshape(layer.folded)), layer.operand)


def run(layer: Bias, bottom: Array, bias: Array) -> Pass:
    return [bottom + bias.reshape(layer.aligned)], lambda diff: [diff, bias_diff(layer, diff)]
