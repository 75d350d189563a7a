import math
from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc.mvn import MVN
from conformance_torch.checks import check_axis_count
from conformance_torch.dtypes import cast, widened
from conformance_torch.gradients import needs_gradient
from conformance_torch.layers._moments import plus_eps


def mvn(bottom: Tensor, normalize_variance: bool = True, across_channels: bool = False, eps: float = 1e-9) -> Tensor:
    """Caffe's MVN: (x - mean) / (deviation + eps) for each plane, or for each sample with `across_channels`.

    The top always has four axes.
    """
    check_axis_count("bottom", bottom, 0, 4)
    values = widened(bottom)
    if values.dim() < 4:
        values = values.reshape(*values.shape, *[1] * (4 - values.dim()))
    axes = (1, 2, 3) if across_channels else (2, 3)
    if not normalize_variance:
        top = values - values.mean(axes, keepdim=True)
    elif needs_gradient(values):
        top = _Normalized.apply(values, axes, eps)
    else:
        top, _ = _normalize(values, axes, eps)
    return cast(top, bottom.dtype)


def _normalize(values: Tensor, axes: tuple[int, ...], eps: float) -> tuple[Tensor, Tensor]:
    """The top, and what it was divided by."""
    centered = values - values.mean(axes, keepdim=True)
    norm = torch.linalg.vector_norm(centered, dim=axes, keepdim=True)
    divisor = plus_eps(norm, eps, factor=math.prod(values.shape[axes[0] :]) ** -0.5)
    return centered.div_(divisor), divisor


class _Normalized(torch.autograd.Function):
    """Caffe's backward treats eps as if it were inside the root, so it is not the derivative."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, axes: tuple[int, ...], eps: float) -> Tensor:
        top, divisor = _normalize(values, axes, eps)
        ctx.save_for_backward(top, divisor)
        ctx.first_axis = axes[0]
        return top

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None, None]:
        top, divisor = ctx.saved_tensors
        # For a mean of 0 and a deviation of 1, this one kernel is diff - mean(diff) - top * mean(diff * top).
        mean, deviation, shape = torch.zeros_like(divisor), torch.ones_like(divisor), top.shape[ctx.first_axis :]
        gradient, _, _ = torch.ops.aten.native_layer_norm_backward(
            diff.contiguous(), top.contiguous(), shape, mean, deviation, None, None, [True, False, False]
        )
        return gradient.div_(divisor), None, None


def run(layer: MVN, bottom: Tensor) -> list[Tensor]:
    return [mvn(bottom, layer.normalize_variance, layer.layer.mvn_param.across_channels, layer.eps)]
