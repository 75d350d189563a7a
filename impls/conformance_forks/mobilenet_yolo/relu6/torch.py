from typing import Any

import torch
from torch import Tensor

from conformance_forks.mobilenet_yolo.relu6.definition import ReLU6
from conformance_torch import relu


def _capped(x: Tensor, slope: float) -> Tensor:
    return relu(x, slope).clamp(max=6)


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, slope: float) -> Tensor:
        ctx.slope = slope
        ctx.save_for_backward(x)
        return _capped(x, slope)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None]:
        (x,) = ctx.saved_tensors
        return diff * ((x > 0) + ctx.slope * (x <= 0).to(diff.dtype)) * (x < 6), None


def relu6(x: Tensor, negative_slope: float = 0.0) -> Tensor:
    """MobileNet-YOLO's ReLU6. Unlike Torch's, it has a slope, gives NaN for -inf at slope 0, and no gradient to NaN."""
    if x.requires_grad and torch.is_grad_enabled():
        return _WithGradient.apply(x, negative_slope)
    return _capped(x, negative_slope)


def run(layer: ReLU6, x: Tensor) -> list[Tensor]:
    return [relu6(x, layer.slope)]
