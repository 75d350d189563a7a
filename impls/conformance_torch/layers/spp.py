import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.spp import SPP
from conformance_torch.checks import check_axis_count
from conformance_torch.layers.pooling import pooling


def spp(bottom: Tensor, pyramid_height: int, pool: str = "MAX") -> Tensor:
    """Caffe's SPP, whose bins are equal and padded, unlike those of adaptive pooling. `pool` is MAX or AVE."""
    check_axis_count("bottom", bottom, 4, 4)
    if pyramid_height < 1:
        raise Rejected(f"pyramid_height must be at least 1, not {pyramid_height}")
    _, _, height, width = bottom.shape
    levels = []
    for level in range(pyramid_height):
        bins = 2**level
        kernel = ((height + bins - 1) // bins, (width + bins - 1) // bins)
        pad = ((kernel[0] * bins - height + 1) // 2, (kernel[1] * bins - width + 1) // 2)
        levels.append(pooling(bottom, kernel, kernel, pad, pool))
    return levels[0] if pyramid_height == 1 else torch.cat([top.flatten(1) for top in levels], 1)


def run(layer: SPP, bottom: Tensor) -> list[Tensor]:
    return [spp(bottom, layer.layer.spp_param.pyramid_height, layer.method)]
