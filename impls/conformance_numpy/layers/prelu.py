"""PReLU is a ReLU with a learned slope for each channel, or with one for all if `channel_shared` is set.

    y      = max(x, 0) + slope * min(x, 0)
    dx     = dy * ((x > 0) + slope * (x <= 0))
    dslope = the sum of dy * x * (x <= 0)

The gradient at 0 is the slope. Caffe multiplies by the conditions, so an x of +inf makes its slope's gradient NaN.
"""

from conformance.layers.bvlc.prelu import PReLU
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import rectified, rectified_gradient


def run(layer: PReLU, x: Array, slopes: Array) -> Pass:
    slopes = slopes.reshape(layer.slope_shape)

    def backward(diff: Array) -> list[Array]:
        slope_diff = (diff * x * (x <= 0)).sum(axis=layer.summed_axes)
        return [rectified_gradient(x, slopes, diff), slope_diff]

    return [rectified(x, slopes)], backward
