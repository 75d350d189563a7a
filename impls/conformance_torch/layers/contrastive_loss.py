from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.contrastive_loss import ContrastiveLoss
from conformance_torch.checks import check_axis_count, check_count, check_same_batch
from conformance_torch.dtypes import cast, widened
from conformance_torch.gradients import with_gradient

DISTANCE_GUARD = 1e-4


def contrastive_loss(
    first: Tensor, second: Tensor, similar: Tensor, margin: float = 1.0, legacy_version: bool = False
) -> Tensor:
    """Caffe's ContrastiveLoss on two (N, C) tensors. `similar` is 1 for a matching pair and 0 for any other.

    The gradient for a dissimilar pair is Caffe's, which is not quite the derivative.
    """
    check_same_batch(first, second)
    batch = first.shape[0]
    rows, other_rows = _rows(first), _rows(second)
    check_count("second", second, first.numel())
    check_axis_count("similar", similar, 0, 4)
    labels = similar.flatten()
    if labels.shape[0] < batch or (similar.dim() > 1 and labels.shape[0] != similar.shape[0]):
        raise Rejected(f"each of {batch} pairs needs one label, and similar has the shape {tuple(similar.shape)}")
    if labels.shape[0] > batch:
        labels = labels[:batch]

    def forward(difference: Tensor, squared: Tensor, apart: Tensor) -> Tensor:
        if legacy_version:
            pushed = torch.rsub(squared, margin).relu_()
        else:
            pushed = torch.rsub(squared.sqrt(), margin).relu_().square_()
        return torch.where(apart, pushed, squared).sum() / (2 * batch)

    def backward(diff: Tensor, difference: Tensor, squared: Tensor, apart: Tensor) -> list[Tensor | None]:
        span = squared if legacy_version else squared.sqrt()
        push = torch.ones_like(span) if legacy_version else (margin - span) / (span + DISTANCE_GUARD)
        slopes = torch.where(apart, -push, 1) * (diff / batch)
        active = ~apart | (span < margin)
        return [(difference * slopes[:, None]).masked_fill_(~active[:, None], 0), None, None]

    difference = widened(rows) - other_rows
    squared = difference.detach().square().sum(1)
    apart = cast(labels, difference.dtype).abs() < 1
    return cast(with_gradient(forward, backward, difference, squared, apart), first.dtype)


def _rows(features: Tensor) -> Tensor:
    if features.dim() == 2:
        return features
    if features.dim() > 4 or any(size != 1 for size in features.shape[2:]):
        raise Rejected(f"the features must have the shape (N, C) or (N, C, 1, 1), not {tuple(features.shape)}")
    return features.reshape(features.shape[0], -1)


def run(layer: ContrastiveLoss, first: Tensor, second: Tensor, similar: Tensor) -> list[Tensor]:
    return [contrastive_loss(first, second, similar, layer.margin, layer.legacy_version)]
