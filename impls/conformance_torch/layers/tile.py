from torch import Tensor

from conformance.layers.bvlc.tile import Tile
from conformance_torch.layers import defined


def tile(bottom: Tensor, tiles: int, axis: int = 1) -> Tensor:
    """Caffe's Tile: `tiles` copies of the whole bottom, joined along `axis`."""
    return run(defined("Tile", bottom, tile_param={"axis": axis, "tiles": tiles}), bottom)[0]


def run(layer: Tile, bottom: Tensor) -> list[Tensor]:
    outer, _, inner = layer.folded
    return [bottom.reshape(outer, 1, inner).repeat(1, layer.tiles, 1).reshape(layer.top_shapes[0])]
