from conformance.layers.bvlc.deconvolution import Deconvolution
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import as_top, blob_diffs, correlate, spread


def run(layer: Deconvolution, *inputs: Array) -> Pass:
    bottoms, (weights, *bias) = inputs[: layer.top_count], inputs[layer.top_count :]
    tops = [as_top(layer, spread(layer, bottom, weights), *bias) for bottom in bottoms]

    def backward(*diffs: Array) -> list[Array]:
        bottom_diffs = [correlate(layer, diff, weights).reshape(layer.shapes[0]) for diff in diffs]
        return bottom_diffs + blob_diffs(layer, bottoms, diffs)

    return tops, backward
