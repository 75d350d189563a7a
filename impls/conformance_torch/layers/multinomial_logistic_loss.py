from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc._losses import LOG_FLOOR
from conformance.layers.bvlc.multinomial_logistic_loss import MultinomialLogisticLoss
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def multinomial_logistic_loss(prob: Tensor, labels: Tensor) -> Tensor:
    """Caffe's MultinomialLogisticLoss, which takes probabilities and not their logarithms."""
    return run(defined("MultinomialLogisticLoss", prob, labels), prob, labels)[0]


class _Floor(torch.autograd.Function):
    """A clamp that lets the gradient through."""

    @staticmethod
    def forward(ctx: Any, prob: Tensor) -> Tensor:
        return prob.masked_fill(prob < LOG_FLOOR, LOG_FLOOR)  # An exported clamp makes infinity finite.

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> Tensor:
        return diff


def run(layer: MultinomialLogisticLoss, prob: Tensor, label_values: Tensor) -> list[Tensor]:
    own = prob.reshape(layer.rows).gather(1, label_values.reshape(-1, 1).long())
    return [-_Floor.apply(own.to(wide(prob))).log().mean().to(prob.dtype)]
