import math

from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.tile import Tile
from conformance_torch.checks import canonical_axis


def tile(bottom: Tensor, tiles: int, axis: int = 1) -> Tensor:
    """Caffe's Tile: `tiles` copies of the whole bottom, joined along `axis`."""
    axis, shape = canonical_axis(axis, bottom), bottom.shape
    if tiles < 1:
        raise Rejected(f"tiles must be positive, not {tiles}")
    copies = bottom.reshape(math.prod(shape[:axis]), 1, math.prod(shape[axis:])).repeat(1, tiles, 1)
    return copies.reshape(*shape[:axis], tiles * shape[axis], *shape[axis + 1 :])


def run(layer: Tile, bottom: Tensor) -> list[Tensor]:
    return [tile(bottom, layer.tiles, layer.axis)]
