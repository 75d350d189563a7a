from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.ssd.normalize.definition import Normalize
from conformance_torch.dtypes import wide


class _Normalize(torch.autograd.Function):
    """SSD scales the bottom's gradient last, and divides that of the scale by the scale."""

    @staticmethod
    def forward(ctx: Any, bottom: Tensor, scale: Tensor, axes: tuple[int, ...], eps: float) -> Tensor:
        norm = (bottom.square().sum(axes, keepdim=True) + eps).sqrt()
        ctx.save_for_backward(bottom, scale, norm)
        ctx.axes = axes
        return bottom / norm * scale

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, Tensor, None, None]:
        bottom, scale, norm = ctx.saved_tensors
        unit = bottom / norm
        bottom_diff = (diff - unit * (unit * diff).sum(ctx.axes, keepdim=True)) / norm * scale
        return bottom_diff, (unit * scale * diff).sum_to_size(scale.shape) / scale, None, None


def normalize(bottom: Tensor, scale: Tensor, across_spatial: bool = True, eps: float = 1e-10) -> Tensor:
    """SSD's Normalize, with its gradients. `scale` is one value, or one for each channel."""
    if not 2 <= bottom.dim() <= 4:
        raise Rejected(f"the bottom must have 2 to 4 axes, not the shape {tuple(bottom.shape)}")
    if scale.dim() > 1 or scale.numel() not in (1, bottom.shape[1]):
        raise Rejected(f"a scale of shape {tuple(scale.shape)} does not fit a bottom of shape {tuple(bottom.shape)}")
    dtype = wide(bottom)  # Squares overflow 16 bits, and eps vanishes there.
    axes = tuple(range(1, bottom.dim())) if across_spatial else (1,)
    scale = scale.reshape([-1] + [1] * (bottom.dim() - 2))
    top: Tensor = _Normalize.apply(bottom.to(dtype), scale.to(dtype), axes, eps)
    return top.to(bottom.dtype)


def run(layer: Normalize, bottom: Tensor, scale: Tensor) -> list[Tensor]:
    return [normalize(bottom, scale, layer.across_spatial, layer.eps)]
