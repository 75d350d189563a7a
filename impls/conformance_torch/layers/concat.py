import torch
from torch import Tensor

from conformance.layers.bvlc.concat import Concat
from conformance_torch.layers import defined


def concat(*bottoms: Tensor, axis: int = 1) -> Tensor:
    """Caffe's Concat. Pass the older `concat_dim` as `axis`."""
    return run(defined("Concat", *bottoms, concat_param={"axis": axis}), *bottoms)[0]


def run(layer: Concat, *bottoms: Tensor) -> list[Tensor]:
    return [torch.cat(bottoms, layer.axis)]
