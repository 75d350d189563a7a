"""ReLU6 is a ReLU whose top is capped at 6. Its slope is `relu6_param.negative_slope`, which is 0 by default.

    y  = min(max(x, 0) + slope * min(x, 0), 6)
    dx = dy * ((x > 0) + slope * (x <= 0)) * (x < 6)

The gradient is the slope at 0, and 0 at 6. Caffe multiplies even by a slope of 0, so -inf then gives NaN. NaN passes
through, and has the gradient 0.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.relu6.definition import ReLU6
from conformance_numpy.layers import Pass


def run(layer: ReLU6, x: Array) -> Pass:
    slope = x.dtype.type(layer.slope)
    top = np.minimum(np.maximum(x, 0) + slope * np.minimum(x, 0), 6)
    return [top], lambda diff: [diff * ((x > 0) + slope * (x <= 0)) * (x < 6)]
