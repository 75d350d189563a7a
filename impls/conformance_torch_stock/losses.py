from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance import Call, Unsupported
from conformance.schema import enum_name, optional
from conformance_stock import fixed_divisor, folded


def _by_position(scores: Tensor, labels: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """The scores and the labels in the shapes that Torch's losses take, with the classes on axis 1."""
    outer, classes, inner = folded(scores.shape, axis)
    kept = [inner] if inner > 1 else []  # Torch's fastest kernels want the classes last.
    return scores.reshape(outer, classes, *kept), labels.reshape(outer, *kept).long()


def _counted(labels: Tensor, ignored: int | None) -> Tensor:
    return torch.ones_like(labels, dtype=torch.bool) if ignored is None else labels != ignored


def accuracy(call: Call, scores: Tensor, labels: Tensor) -> list[Tensor]:
    param = call.layer.accuracy_param
    scores, labels = _by_position(scores, labels, param.axis)
    counted = _counted(labels, optional(param, "ignore_label"))
    hits = (scores.topk(param.top_k, 1).indices == labels.unsqueeze(1)).any(1)[counted].float()
    if call.top_count == 1:
        return [hits.mean()]
    right = labels[counted].bincount(hits, minlength=scores.shape[1])
    seen = labels[counted].bincount(minlength=scores.shape[1])
    return [hits.mean(), right / seen.clamp(min=1)]


def softmax_with_loss(call: Call, scores: Tensor, labels: Tensor) -> Tensor:
    param = call.layer.loss_param
    divisor = fixed_divisor(param, labels.numel(), len(scores))
    scores, labels = _by_position(scores, labels, call.layer.softmax_param.axis)
    ignored = param.ignore_label if param.HasField("ignore_label") else -100
    loss = F.cross_entropy(scores, labels, ignore_index=ignored, reduction="sum" if divisor else "mean")
    return loss / (divisor or 1)


def infogain_loss(call: Call, scores: Tensor, labels: Tensor, matrix: Tensor | None = None) -> list[Tensor]:
    param, axis = call.layer.loss_param, call.layer.infogain_loss_param.axis
    if matrix is None:
        raise Unsupported("the matrix is in a file")
    rows, labels = scores.movedim(axis, -1).flatten(0, -2), labels.flatten().long()
    counted = _counted(labels, optional(param, "ignore_label"))
    targets = matrix.reshape(rows.shape[1], rows.shape[1])[labels[counted]]
    divisor = fixed_divisor(param, len(labels), len(scores))
    loss = F.cross_entropy(rows[counted], targets, reduction="sum" if divisor else "mean") / (divisor or 1)
    return [loss, scores.softmax(axis)] if call.top_count == 2 else [loss]


def sigmoid_cross_entropy_loss(call: Call, logits: Tensor, targets: Tensor) -> Tensor:
    param, targets = call.layer.loss_param, targets.reshape(logits.shape)
    divisor = fixed_divisor(param, logits.numel(), len(logits), "BATCH_SIZE")
    if param.HasField("ignore_label"):
        counted = targets != param.ignore_label
        logits, targets = logits[counted], targets[counted]
    return F.binary_cross_entropy_with_logits(logits, targets, reduction="sum" if divisor else "mean") / (divisor or 1)


def multinomial_logistic_loss(call: Call, prob: Tensor, labels: Tensor) -> Tensor:
    return -prob.reshape(len(prob), -1).gather(1, labels.reshape(len(prob), 1).long()).log().mean()


def euclidean_loss(call: Call, a: Tensor, b: Tensor) -> Tensor:
    return F.mse_loss(a, b.reshape(a.shape), reduction="sum") / (2 * len(a))


def hinge_loss(call: Call, scores: Tensor, labels: Tensor) -> Tensor:
    scores = scores.reshape(len(scores), -1)
    margins = F.relu(1 - scores * (2 * F.one_hot(labels.flatten().long(), scores.shape[1]) - 1))
    squared = enum_name(call.layer.hinge_loss_param, "norm") == "L2"
    return (margins.square() if squared else margins).sum() / len(scores)


def contrastive_loss(call: Call, a: Tensor, b: Tensor, similar: Tensor) -> Tensor:
    param = call.layer.contrastive_loss_param
    distance = torch.linalg.vector_norm(a.reshape(len(a), -1) - b.reshape(len(a), -1), dim=1)
    apart = F.relu(param.margin - distance**2) if param.legacy_version else F.relu(param.margin - distance) ** 2
    return torch.where(similar.flatten() != 0, distance**2, apart).mean() / 2


LAYERS: dict[str, Callable[..., Any]] = {
    "Accuracy": accuracy,
    "ContrastiveLoss": contrastive_loss,
    "EuclideanLoss": euclidean_loss,
    "HingeLoss": hinge_loss,
    "InfogainLoss": infogain_loss,
    "MultinomialLogisticLoss": multinomial_logistic_loss,
    "SigmoidCrossEntropyLoss": sigmoid_cross_entropy_loss,
    "SoftmaxWithLoss": softmax_with_loss,
}
