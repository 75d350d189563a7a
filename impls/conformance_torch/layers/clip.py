import math

import torch
from torch import Tensor

from conformance.layers.bvlc.clip import Clip
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import mask, widened, with_gradient


def clip(x: Tensor, min: float, max: float) -> Tensor:
    """Clip, of Caffe's master. Unlike `torch.clamp`, it gives `min` for NaN and where the bounds cross."""
    return run(defined("Clip", x, revision="master", clip_param={"min": min, "max": max}), x)[0]


def run(layer: Clip, x: Tensor) -> list[Tensor]:
    def forward(x: Tensor) -> Tensor:
        return x.nan_to_num(layer.min, math.inf, -math.inf).clamp_(layer.min, layer.ceiling)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        return [mask(torch.ge, x, layer.min).mul_(mask(torch.le, x, layer.max)).mul_(diff)]

    return [with_gradient(forward, backward, widened(x)).to(x.dtype)]
