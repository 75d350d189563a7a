"""Reshape replaces `num_axes` axes from `axis` on with those in `shape`. The values keep their order.

A size of 0 copies the bottom's size at the same place, and one size of -1 is inferred. A negative `axis` counts from
after the last axis, so -1 appends. Backward gives the diff the bottom's shape.
"""

from conformance.layers.bvlc.reshape import Reshape
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Reshape, bottom: Array) -> Pass:
    return [bottom.reshape(layer.top_shapes[0])], lambda diff: [diff.reshape(bottom.shape)]
