from conformance.backend import Array
from conformance.layers.deconvolution import Deconvolution
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import blob_diffs, correlate, spread


def run(layer: Deconvolution, *inputs: Array) -> Pass:
    bottoms, (weights, *bias) = inputs[: layer.top_count], inputs[layer.top_count :]
    images = [spread(layer, bottom, weights) for bottom in bottoms]
    if bias:
        images = [image + bias[0].reshape(-1, *(1 for _ in layer.image)) for image in images]

    def backward(*diffs: Array) -> list[Array]:
        bottom_diffs = [correlate(layer, diff, weights).reshape(layer.shapes[0]) for diff in diffs]
        return bottom_diffs + blob_diffs(layer, bottoms, diffs)

    return [image.reshape(layer.top_shapes[0]) for image in images], backward
