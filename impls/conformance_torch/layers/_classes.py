"""What the layers that take class scores and labels share."""

import math

import torch
from torch import Tensor

from conformance_torch.checks import canonical_axis, check_count, check_word
from conformance_torch.dtypes import cast

LOG_FLOOR = 1e-20  # The least probability that InfogainLoss and MultinomialLogisticLoss take the logarithm of.


def by_position(scores: Tensor, labels: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """The scores as (outer, classes, ...), and the labels as whole numbers of the shape (outer, ...).

    `outer` counts the items of all axes before `axis`. The labels may come in any shape that has one a position.
    """
    axis, shape = canonical_axis(axis, scores), tuple(scores.shape)
    outer, classes, inner = math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])
    check_count("labels", labels, outer * inner)
    # Torch's fast kernels need the classes on the last axis, which unit axes would hide.
    after = () if inner == 1 else shape[axis + 1 :]
    return _reshaped(scores, (outer, classes, *after)), cast(_reshaped(labels, (outer, *after)), torch.long)


def _reshaped(tensor: Tensor, shape: tuple[int, ...]) -> Tensor:
    """Saves the cost of an operator where the tensor has the shape already."""
    return tensor if tensor.dim() == len(shape) and tensor.shape == shape else tensor.reshape(shape)


def loss_divisor(normalization: str, labels: Tensor, ignore_label: int | None) -> Tensor | int:
    """What a summed loss is divided by. `labels` are whole numbers, one a position, with the batch on axis 0."""
    check_word("normalization", normalization, ("VALID", "FULL", "BATCH_SIZE", "NONE"))
    if normalization == "NONE":
        return 1
    if normalization == "BATCH_SIZE":
        return labels.shape[0]
    if normalization == "FULL" or ignore_label is None:
        return labels.numel()
    return (labels != ignore_label).sum().clamp(min=1)
