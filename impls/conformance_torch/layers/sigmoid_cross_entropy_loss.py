import torch
from torch import Tensor

from conformance.layers.bvlc.sigmoid_cross_entropy_loss import SigmoidCrossEntropyLoss
from conformance_torch.checks import check_count, check_same_batch
from conformance_torch.dtypes import cast, single, widened
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._classes import loss_divisor
from conformance_torch.layers._neuron import mask


def sigmoid_cross_entropy_loss(
    logits: Tensor, targets: Tensor, ignore_label: int | None = None, normalization: str = "BATCH_SIZE"
) -> Tensor:
    """Caffe's SigmoidCrossEntropyLoss. `normalization` is VALID, FULL, BATCH_SIZE or NONE."""
    check_same_batch(logits, targets)
    check_count("targets", targets, logits.numel())
    x = widened(logits)
    targets = cast(targets.detach().reshape_as(x), x.dtype)
    # A float32 target cannot equal a label that float32 does not hold.
    if ignore_label is None or single(ignore_label) != ignore_label:
        total = with_gradient(_losses, _gradient, x, targets).sum()
        return cast(total / loss_divisor(normalization, targets, None), logits.dtype)
    labels = targets.trunc()
    counted = labels != ignore_label
    losses = with_gradient(_losses, _gradient, torch.where(counted, x, 0), targets)
    total = torch.where(counted, losses, 0).sum()
    return cast(total / loss_divisor(normalization, labels, ignore_label), logits.dtype)


def _losses(x: Tensor, targets: Tensor) -> Tensor:
    """log(1 + exp(-|x|)) + max(x, 0) - x * target, as Caffe writes it, which gives NaN for an infinite logit."""
    positive = mask(torch.ge, x, 0)
    minus_abs = torch.addcmul(x, x + x, positive, value=-1)
    return minus_abs.exp_().log1p_().addcmul_(x, positive.sub_(targets))


def _gradient(diff: Tensor, x: Tensor, targets: Tensor) -> list[Tensor | None]:
    return [(x.sigmoid() - targets).mul_(diff), None]


def run(layer: SigmoidCrossEntropyLoss, logits: Tensor, targets: Tensor) -> list[Tensor]:
    return [sigmoid_cross_entropy_loss(logits, targets, layer.ignore_label, layer.normalization)]
