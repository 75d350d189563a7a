import torch
from torch import Tensor

from conformance.layers.bvlc.spp import SPP
from conformance_torch.layers import defined
from conformance_torch.layers.pooling import pooled


def spp(bottom: Tensor, pyramid_height: int, pool: str = "MAX") -> Tensor:
    """Caffe's SPP, whose bins are equal and padded, unlike those of adaptive pooling. `pool` is MAX or AVE."""
    return run(defined("SPP", bottom, spp_param={"pyramid_height": pyramid_height, "pool": pool}), bottom)[0]


def run(layer: SPP, bottom: Tensor) -> list[Tensor]:
    tops = [pooled(layer.method, windows, bottom)[0] for windows in layer.levels]
    return tops if len(tops) == 1 else [torch.cat([top.flatten(1) for top in tops], 1)]
