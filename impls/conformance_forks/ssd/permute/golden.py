"""Permute reorders the axes of its bottom.

    y  = x.transpose(order), so axis i of y is axis order[i] of x
    dx = dy.transpose(the inverse of order)

The axes that `order` leaves out follow it in ascending order.
"""

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.ssd.permute.definition import Permute
from conformance_numpy.layers import Pass


def run(layer: Permute, bottom: Array) -> Pass:
    def backward(diff: Array) -> list[Array]:
        return [diff.transpose(np.argsort(layer.order)).copy()]

    return [bottom.transpose(layer.order).copy()], backward
