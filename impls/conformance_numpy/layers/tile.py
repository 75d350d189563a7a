from conformance.layers.bvlc.tile import Tile
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass


def run(layer: Tile, bottom: Array) -> Pass:
    outer, tiles, inner = layer.folded
    top = bottom.reshape(outer, 1, inner).repeat(tiles, 1).reshape(layer.top_shapes[0])
    return [top], lambda diff: [diff.reshape(layer.folded).sum(1).reshape(bottom.shape)]
