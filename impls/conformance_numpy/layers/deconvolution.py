"""Deconvolution is the transpose of Convolution: each bottom value adds a scaled filter to a window of the top.

For item n, channel c and position p, with o running over the outputs of c's group and t over the kernel's taps:

    cell          = p * stride + t * dilation - pad
    y[n, o, cell] = bias[o] + the sum of w[c, o, t] * x[n, c, p]
    dx[n, c, p]   = the sum of w[c, o, t] * dy[n, o, cell]
    dw[c, o, t]   = the sum of x[n, c, p] * dy[n, o, cell]
    dbias[o]      = the sum of dy[n, o, cell]

The weights are (channels, outputs / group, *kernel), the other way round from Convolution's. `pad` cuts cells off both
ends of the top, and there is no output padding. Several bottoms share the blobs, with a top each.
"""

from conformance.layers.bvlc.deconvolution import Deconvolution
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import add_bias, bias_gradient, correlate, spread, weight_gradient


def run(layer: Deconvolution, *inputs: Array) -> Pass:
    bottoms, blobs = inputs[: layer.top_count], inputs[layer.top_count :]
    weights = blobs[0]
    tops = [spread(layer, bottom, weights).reshape(layer.top_shapes[0]) for bottom in bottoms]
    if layer.bias_term:
        for top in tops:
            add_bias(layer, top, blobs[1])

    def backward(*diffs: Array) -> list[Array]:
        gradients = [correlate(layer, diff, weights).reshape(layer.shapes[0]) for diff in diffs]
        gradients.append(weight_gradient(layer, images=diffs, responses=bottoms))
        if layer.bias_term:
            gradients.append(bias_gradient(layer, diffs))
        return gradients

    return tops, backward
