from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import torch
from torch import Tensor

from conformance.layers.bvlc.infogain_loss import InfogainLoss
from conformance_torch.checks import check_count, check_same_batch
from conformance_torch.dtypes import cast, widened
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._classes import LOG_FLOOR, by_position, loss_divisor


def infogain_loss(
    scores: Tensor,
    labels: Tensor,
    matrix: Tensor,
    axis: int = 1,
    ignore_label: int | None = None,
    normalization: str = "VALID",
) -> Tensor:
    """Caffe's InfogainLoss, on raw scores. A label picks a row of `matrix`, which gets no gradient.

    A probability counts as at least 1e-20. Neither that floor nor an ignored NaN reaches the gradient.
    """
    check_same_batch(scores, labels)
    values, labels = by_position(widened(scores), labels, axis)
    classes = values.shape[1]
    check_count("matrix", matrix, classes * classes)
    divisor = loss_divisor(normalization, labels, ignore_label)
    ignored = None if ignore_label is None else labels == ignore_label

    def forward(values: Tensor, rows: Tensor) -> Tensor:
        terms = values.softmax(1).clamp_(min=LOG_FLOOR).log_().mul_(rows)
        return -terms.sum() if ignored is None else -terms.sum(1).masked_fill_(ignored, 0).sum()

    def backward(diff: Tensor, values: Tensor, rows: Tensor) -> list[Tensor | None]:
        gradient = (values.softmax(1) * rows.sum(1, keepdim=True)).sub_(rows)
        if ignored is not None:
            gradient.masked_fill_(ignored.unsqueeze(1), 0)
        return [gradient.mul_(diff), None]

    if ignored is not None:
        labels = labels.masked_fill(ignored, 0)
    rows = cast(matrix.detach(), values.dtype).reshape(classes, classes)[labels].movedim(-1, 1)
    return cast(with_gradient(forward, backward, values, rows) / divisor, scores.dtype)


def run(layer: InfogainLoss, scores: Tensor, labels: Tensor, matrix: Tensor | None = None) -> list[Tensor]:
    if matrix is None:
        matrix = torch.tensor(layer.source_matrix).to(scores.device)
    loss = infogain_loss(scores, labels, matrix, layer.axis, layer.ignore_label, layer.normalization)
    if layer.top_count == 1:
        return [loss]
    return [loss, scores.detach().softmax(layer.axis)]
