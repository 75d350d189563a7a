"""Convolution takes the dot product of each filter with each window of the zero-padded bottom.

For item n, output o and position p, with c running over the channels of o's group and t over the kernel's taps:

    cell           = p * stride + t * dilation - pad
    y[n, o, p]     = bias[o] + the sum of w[o, c, t] * x[n, c, cell]
    dx[n, c, cell] = the sum of w[o, c, t] * dy[n, o, p]
    dw[o, c, t]    = the sum of x[n, c, cell] * dy[n, o, p]
    dbias[o]       = the sum of dy[n, o, p]

The kernel is not flipped. The axes before `axis` count as items, and any number of spatial axes may follow it. Several
bottoms share the blobs, with a top each, and their gradients add up.

The padding is multiplied like any other value, so a weight that is not finite makes NaN there. A kernel that overhangs
the padded bottom by less than the stride still gives one window, which is filled with zeros. A dilation of 0 puts all
the taps on one cell.
"""

from conformance.layers.bvlc.convolution import Convolution
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._convolution import add_bias, bias_gradient, correlate, spread, weight_gradient


def run(layer: Convolution, *inputs: Array) -> Pass:
    bottoms, blobs = inputs[: layer.top_count], inputs[layer.top_count :]
    weights = blobs[0]
    tops = [correlate(layer, bottom, weights).reshape(layer.top_shapes[0]) for bottom in bottoms]
    if layer.bias_term:
        for top in tops:
            add_bias(layer, top, blobs[1])

    def backward(*diffs: Array) -> list[Array]:
        gradients = [spread(layer, diff, weights).reshape(layer.shapes[0]) for diff in diffs]
        gradients.append(weight_gradient(layer, images=bottoms, responses=diffs))
        if layer.bias_term:
            gradients.append(bias_gradient(layer, diffs))
        return gradients

    return tops, backward
