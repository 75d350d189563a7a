from conformance.backend import Array
from conformance.layers.convolution import Convolution
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import blob_diffs, correlate, spread


def run(layer: Convolution, *inputs: Array) -> Pass:
    bottoms, (weights, *bias) = inputs[: layer.top_count], inputs[layer.top_count :]
    tops = [correlate(layer, bottom, weights, *bias).reshape(layer.top_shapes[0]) for bottom in bottoms]

    def backward(*diffs: Array) -> list[Array]:
        bottom_diffs = [spread(layer, diff, weights).reshape(layer.shapes[0]) for diff in diffs]
        return bottom_diffs + blob_diffs(layer, bottoms, diffs)

    return tops, backward
