import torch
from torch import Tensor

from conformance.layers.bvlc.hinge_loss import HingeLoss
from conformance_torch.checks import check_axis_count, check_same_batch, check_word
from conformance_torch.dtypes import cast, widened


def hinge_loss(scores: Tensor, labels: Tensor, norm: str = "L1") -> Tensor:
    """Caffe's HingeLoss, which sets each class against all others. `norm` is L1 or L2."""
    check_word("norm", norm, ("L1", "L2"))
    check_same_batch(scores, labels)
    check_axis_count("scores", scores, 1, 4)
    batch = scores.shape[0]
    rows = widened(scores).reshape(batch, -1)
    signs = torch.ones_like(rows).scatter_(1, labels.reshape(-1, 1)[:batch].long(), -1)
    excess = 1 + rows * signs
    hinges = torch.where(excess > 0, excess, 0)
    total = (hinges * hinges).sum() if norm == "L2" else hinges.sum()
    return cast(total / batch, scores.dtype)


def run(layer: HingeLoss, scores: Tensor, labels: Tensor) -> list[Tensor]:
    return [hinge_loss(scores, labels, "L2" if layer.squared else "L1")]
