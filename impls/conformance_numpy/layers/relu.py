import numpy as np

from conformance.layers.bvlc.relu import ReLU
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass
from conformance_numpy.layers._neuron import rectified, rectified_gradient


def run(layer: ReLU, x: Array) -> Pass:
    if layer.slope:
        return [rectified(x, layer.slope)], lambda diff: [rectified_gradient(x, layer.slope, diff)]
    # A slope of 0 adds nothing, unless it meets -inf and makes NaN.
    top = np.maximum(x, 0) if np.isfinite(x.min()) else rectified(x, 0)
    return [top], lambda diff: [diff * (x > 0)]
