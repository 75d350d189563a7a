import numpy as np

from conformance.layers.bvlc.mvn import MVN
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._moments import group_mean, normalization_gradient


def run(layer: MVN, bottom: Array) -> Pass:
    def centred(values: Array) -> Array:
        groups = values.reshape(layer.folded)
        return np.asarray(groups - group_mean(groups))

    top = centred(bottom)
    if layer.normalize_variance:
        divisor = np.sqrt(group_mean(top, top)) + layer.eps
        top /= divisor

    def backward(diff: Array) -> list[Array]:
        gradient = normalization_gradient(top, diff, divisor) if layer.normalize_variance else centred(diff)
        return [gradient.reshape(bottom.shape)]

    return [top.reshape(layer.top_shapes[0])], backward
