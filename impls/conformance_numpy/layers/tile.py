"""Tile repeats its bottom `tiles` times along `axis`. It repeats the whole axis, so [1, 2] becomes [1, 2, 1, 2].

The bottom's gradient is the sum of the diffs of all the copies.
"""

from conformance.layers.bvlc.tile import Tile
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Tile, bottom: Array) -> Pass:
    outer, tiles, inner = layer.folded
    top = bottom.reshape(outer, 1, inner).repeat(tiles, axis=1)
    return [top.reshape(layer.top_shapes[0])], lambda diff: [diff.reshape(top.shape).sum(axis=1).reshape(bottom.shape)]
