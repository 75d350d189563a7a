from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.bvlc.infogain_loss import InfogainLoss
from conformance_torch.layers import defined
from conformance_torch.layers._classes import class_labels, wide


def infogain_loss(
    scores: Tensor,
    labels: Tensor,
    matrix: Tensor,
    axis: int = 1,
    ignore_label: int | None = None,
    normalization: str = "VALID",
) -> Tensor:
    """Caffe's InfogainLoss, on raw scores. A label picks a row of `matrix`, which gets no gradient."""
    param = {"ignore_label": ignore_label, "normalization": normalization}
    layer = defined("InfogainLoss", scores, labels, matrix, infogain_loss_param={"axis": axis}, loss_param=param)
    return run(layer, scores, labels, matrix)[0]


class _Total(torch.autograd.Function):
    """The summed loss and the probabilities. The floor and an ignored NaN must not reach the gradient."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, rows: Tensor, counted: Tensor) -> tuple[Tensor, Tensor]:
        prob = scores.softmax(1)
        ctx.save_for_backward(prob, rows, counted)
        ctx.mark_non_differentiable(prob)
        losses = prob.clamp(min=LOG_FLOOR).log_().mul_(rows).sum(1, keepdim=True)
        return -torch.where(counted, losses, 0).sum(), prob

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, diff: Tensor, unread: Tensor) -> tuple[Tensor, None, None]:
        prob, rows, counted = ctx.saved_tensors
        return (prob * rows.sum(1, keepdim=True)).sub_(rows).masked_fill_(~counted, 0).mul_(diff), None, None


def run(layer: InfogainLoss, scores: Tensor, label_values: Tensor, matrix: Tensor | None = None) -> list[Tensor]:
    labels, counted = class_labels(layer, label_values)
    folded = scores.reshape(layer.folded).to(wide(scores))
    matrix = folded.new_tensor(layer.source_matrix) if matrix is None else matrix.detach().to(folded.dtype)
    total, prob = _Total.apply(folded, matrix.reshape(layer.classes, -1)[labels[:, 0]].mT, counted)
    divisor = counted.sum().clamp(min=1) if layer.normalization == "VALID" else layer.divisor(layer.positions)
    return [top.to(scores.dtype) for top in (total / divisor, prob.reshape(scores.shape))[: layer.top_count]]
