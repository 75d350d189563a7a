import torch
from torch import Tensor

from conformance.layers.bvlc.hinge_loss import HingeLoss
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def hinge_loss(scores: Tensor, labels: Tensor, norm: str = "L1") -> Tensor:
    """Caffe's HingeLoss, which sets each class against all others. `norm` is L1 or L2."""
    return run(defined("HingeLoss", scores, labels, hinge_loss_param={"norm": norm}), scores, labels)[0]


def run(layer: HingeLoss, scores: Tensor, label_values: Tensor) -> list[Tensor]:
    rows, labels = scores.reshape(layer.rows).to(wide(scores)), label_values.reshape(-1, 1)[: layer.batch].long()
    excess = 1 + rows * torch.ones_like(rows).scatter_(1, labels, -1)
    hinges = torch.where(excess > 0, excess, 0)
    return [((hinges * hinges if layer.squared else hinges).sum() / layer.batch).to(scores.dtype)]
