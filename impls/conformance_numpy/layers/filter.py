"""Filter keeps the items of each bottom for which the last bottom, the selector, is not zero.

    y        = x[kept]
    dx[kept] = dy, and dx is 0 elsewhere

Negative numbers and NaN keep an item too. The selector has no top and gets no gradient.
"""

import numpy as np

from conformance.layers.bvlc.filter import Filter
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Filter, *bottoms: Array) -> Pass:
    *filtered, selector = bottoms
    rows = np.flatnonzero(selector)

    def backward(*diffs: Array) -> list[Array]:
        gradients = [np.zeros(bottom.shape, bottom.dtype) for bottom in filtered]
        for gradient, diff in zip(gradients, diffs):
            gradient[rows] = diff
        return gradients

    return [bottom[rows] for bottom in filtered], backward
