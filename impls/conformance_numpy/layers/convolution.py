from conformance.layers.bvlc.convolution import Convolution
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import as_top, blob_diffs, correlate, spread


def run(layer: Convolution, *inputs: Array) -> Pass:
    bottoms, (weights, *bias) = inputs[: layer.top_count], inputs[layer.top_count :]
    tops = [as_top(layer, correlate(layer, bottom, weights), *bias) for bottom in bottoms]

    def backward(*diffs: Array) -> list[Array]:
        bottom_diffs = [spread(layer, diff, weights).reshape(layer.shapes[0]) for diff in diffs]
        return bottom_diffs + blob_diffs(layer, bottoms, diffs)

    return tops, backward
