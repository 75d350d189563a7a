"""Flatten merges the axes from `axis` to `end_axis`, both included, into one. The values keep their order.

Backward gives the diff the bottom's shape. The axes outside the range stay as they are, so `axis: 0` gives one axis.
"""

from conformance.layers.bvlc.flatten import Flatten
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Flatten, bottom: Array) -> Pass:
    return [bottom.reshape(layer.top_shapes[0])], lambda diff: [diff.reshape(bottom.shape)]
