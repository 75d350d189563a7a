from conformance.layers.bvlc.prelu import PReLU
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import rectified, rectified_gradient


def run(layer: PReLU, x: Array, slopes: Array) -> Pass:
    slopes = slopes.reshape(layer.slope_shape)

    def backward(diff: Array) -> list[Array]:
        terms = diff * x
        terms *= x <= 0
        return [rectified_gradient(x, slopes, diff), terms.sum(layer.summed_axes)]

    return [rectified(x, slopes)], backward
