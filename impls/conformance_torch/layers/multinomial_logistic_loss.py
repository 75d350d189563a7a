import torch
from torch import Tensor

from conformance.layers.bvlc.multinomial_logistic_loss import MultinomialLogisticLoss
from conformance_torch.checks import check_axis_count, check_count, check_same_batch
from conformance_torch.dtypes import cast, widened
from conformance_torch.gradients import straight_through
from conformance_torch.layers._classes import LOG_FLOOR


def multinomial_logistic_loss(prob: Tensor, labels: Tensor) -> Tensor:
    """Caffe's MultinomialLogisticLoss, which takes probabilities and not their logarithms.

    A probability counts as at least 1e-20, and the gradient is the one at that floor.
    """
    check_same_batch(prob, labels)
    check_axis_count("prob", prob, 1, 4)
    check_axis_count("labels", labels, 1, 4)
    batch = prob.shape[0]
    check_count("labels", labels, batch)
    own = prob.reshape(batch, -1).gather(1, labels.reshape(batch, 1).long())
    return cast(-straight_through(_floored, widened(own)).log().mean(), prob.dtype)


def _floored(prob: Tensor) -> Tensor:
    return torch.threshold(prob, LOG_FLOOR, LOG_FLOOR)  # An exported clamp makes infinity finite.


def run(layer: MultinomialLogisticLoss, prob: Tensor, labels: Tensor) -> list[Tensor]:
    return [multinomial_logistic_loss(prob, labels)]
