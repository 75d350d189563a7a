from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.softmax_with_loss import SoftmaxWithLoss
from conformance_torch.checks import check_same_batch
from conformance_torch.dtypes import cast, wide, widened
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._classes import by_position, loss_divisor

LARGEST_LOSS = 126 * math.log(2)  # Caffe takes the logarithm of at least FLT_MIN, which is 2 ^ -126.
NO_LABEL = -(2**62)  # `cross_entropy` always ignores some label.


def softmax_with_loss(
    scores: Tensor,
    labels: Tensor,
    axis: int = 1,
    ignore_label: int | None = None,
    normalization: str = "VALID",
) -> Tensor:
    """Caffe's SoftmaxWithLoss. `normalization` is VALID, FULL, BATCH_SIZE or NONE.

    A position costs at most 87.3365. Neither that cap nor an ignored NaN reaches the gradient.
    """
    check_same_batch(scores, labels)
    scores, labels = by_position(scores, labels, axis)
    divisor = loss_divisor(normalization, labels, ignore_label)

    def forward(scores: Tensor, labels: Tensor) -> Tensor:
        ignore_index = NO_LABEL if ignore_label is None else ignore_label
        losses = F.cross_entropy(widened(scores), labels, ignore_index=ignore_index, reduction="none")
        return losses.clamp_(max=LARGEST_LOSS).sum()

    def backward(diff: Tensor, scores: Tensor, labels: Tensor) -> list[Tensor | None]:
        prob, labels = torch.softmax(scores, 1, wide(scores)), labels.unsqueeze(1)
        if ignore_label is not None:
            ignored = labels == ignore_label
            labels = labels.masked_fill(ignored, 0)
            # A position's probabilities are all NaN or none. So clear them all, and let the diff bring NaN back
            # where it counts, which is faster than masking every class.
            diff = torch.where(prob[:, :1].isnan(), math.nan, diff).where(~ignored, diff * 0)
            prob.nan_to_num_()
        return [prob.scatter_(1, labels, prob.gather(1, labels) - 1).mul_(diff), None]

    return cast(with_gradient(forward, backward, scores, labels) / divisor, scores.dtype)


def run(layer: SoftmaxWithLoss, scores: Tensor, labels: Tensor) -> list[Tensor]:
    return [softmax_with_loss(scores, labels, layer.axis, layer.ignore_label, layer.normalization)]
