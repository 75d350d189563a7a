from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc.contrastive_loss import DISTANCE_GUARD, ContrastiveLoss
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def contrastive_loss(
    first: Tensor, second: Tensor, similar: Tensor, margin: float = 1.0, legacy_version: bool = False
) -> Tensor:
    """Caffe's ContrastiveLoss on two (N, C) tensors. `similar` is 1 for a matching pair and 0 for any other."""
    param = {"margin": margin, "legacy_version": legacy_version}
    layer = defined("ContrastiveLoss", first, second, similar, contrastive_loss_param=param)
    return run(layer, first, second, similar)[0]


class _HalfLosses(torch.autograd.Function):
    """Half the loss of each pair. Caffe's gradient for a dissimilar pair is not quite its derivative."""

    @staticmethod
    def forward(ctx: Any, difference: Tensor, apart: Tensor, margin: float, legacy: bool) -> Tensor:
        squared = difference.square().sum(1, keepdim=True)
        span = squared if legacy else squared.sqrt()
        shortfall = (margin - span).clamp(min=0)
        push = torch.ones_like(span) if legacy else shortfall / (span + DISTANCE_GUARD)
        ctx.save_for_backward(difference, torch.where(apart, -push, 1), ~apart | (shortfall > 0))
        return torch.where(apart, shortfall if legacy else shortfall.square(), squared) / 2

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None, None, None]:
        difference, slopes, active = ctx.saved_tensors
        return torch.where(active, difference * (slopes * diff), 0), None, None, None


def run(layer: ContrastiveLoss, first: Tensor, second: Tensor, labels: Tensor) -> list[Tensor]:
    difference = first.reshape(layer.rows).to(wide(first)) - second.reshape(layer.rows)
    apart = labels.reshape(-1, 1)[: layer.batch].to(difference.dtype).abs() < 1
    return [_HalfLosses.apply(difference, apart, layer.margin, layer.legacy_version).mean().to(first.dtype)]
