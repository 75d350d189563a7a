import numpy as np

from conformance.layers.bvlc.softmax import Softmax
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def exponentials(scores: Array, axis: int) -> tuple[Array, Array]:
    """exp(score - best score of the position), and their sums. The quotient is the softmax."""
    powers = scores - scores.max(axis, keepdims=True)
    np.exp(powers, out=powers)
    return powers, powers.sum(axis, keepdims=True)


def run(layer: Softmax, scores: Array) -> Pass:
    prob, total = exponentials(scores, layer.axis)
    prob /= total

    def backward(diff: Array) -> list[Array]:
        dot = np.einsum("ocs,ocs->os", diff.reshape(layer.folded), prob.reshape(layer.folded))
        gradient = diff - dot.reshape(total.shape)
        gradient *= prob
        return [gradient]

    return [prob], backward
