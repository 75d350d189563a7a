from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc.softmax_with_loss import SoftmaxWithLoss
from conformance.layers.tolerance import FLT_MIN
from conformance_torch.layers import defined
from conformance_torch.layers._classes import class_labels, wide


def softmax_with_loss(
    scores: Tensor,
    labels: Tensor,
    axis: int = 1,
    ignore_label: int | None = None,
    normalization: str = "VALID",
) -> Tensor:
    """Caffe's SoftmaxWithLoss. `normalization` is VALID, FULL, BATCH_SIZE or NONE."""
    param = {"ignore_label": ignore_label, "normalization": normalization}
    layer = defined("SoftmaxWithLoss", scores, labels, softmax_param={"axis": axis}, loss_param=param)
    return run(layer, scores, labels)[0]


class _Losses(torch.autograd.Function):
    """The loss of each position. The floor and an ignored NaN must not reach the gradient."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, labels: Tensor, counted: Tensor | None) -> Tensor:
        # Torch's fast kernel needs the classes on the last axis, which a unit inner axis would hide.
        rows = scores.flatten(1) if scores.shape[2] == 1 else scores
        prob = torch.softmax(rows, 1, wide(scores)).reshape(scores.shape)
        own = prob.gather(1, labels)
        ctx.save_for_backward(prob, own, labels, counted)
        losses = -own.clamp(min=FLT_MIN).log()
        return losses if counted is None else torch.where(counted, losses, 0)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None, None]:
        prob, own, labels, counted = ctx.saved_tensors
        if counted is None:
            gradient = prob * diff
        else:
            # Faster than masking every class: clear all NaN, and let the factor bring it back where it counts.
            diff = torch.where(counted, diff + 0 * own, 0 * diff)
            gradient, own = prob.nan_to_num().mul_(diff), own.nan_to_num()
        return gradient.scatter_(1, labels, (own - 1) * diff), None, None


def run(layer: SoftmaxWithLoss, scores: Tensor, label_values: Tensor) -> list[Tensor]:
    labels, counted = class_labels(layer, label_values)
    ignores = layer.ignore_label is not None
    losses = _Losses.apply(scores.reshape(layer.folded), labels, counted if ignores else None)
    by_count = ignores and layer.normalization == "VALID"
    divisor = counted.sum().clamp(min=1) if by_count else layer.divisor(layer.positions)
    return [(losses.sum() / divisor).to(scores.dtype)]
