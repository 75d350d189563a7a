from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import math

import torch
from torch import Tensor

from conformance.layers.bvlc.clip import Clip
from conformance_torch.dtypes import cast, single, widened
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._neuron import mask


def clip(x: Tensor, min: float, max: float) -> Tensor:
    """Clip, of Caffe's master. Unlike `torch.clamp`, it gives `min` for NaN and where the bounds cross."""
    low, high = single(min), single(max)
    ceiling = low if high < low or math.isnan(low) else high
    if math.isnan(high):
        ceiling = math.inf

    def forward(x: Tensor) -> Tensor:
        return x.nan_to_num(low, math.inf, -math.inf).clamp_(low, ceiling)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        return [mask(torch.ge, x, low).mul_(mask(torch.le, x, high)).mul_(diff)]

    return cast(with_gradient(forward, backward, widened(x)), x.dtype)


def run(layer: Clip, x: Tensor) -> list[Tensor]:
    return [clip(x, layer.min, layer.max)]
