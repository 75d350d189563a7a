import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.accuracy import Accuracy
from conformance_torch.checks import check_word
from conformance_torch.dtypes import cast, wide
from conformance_torch.layers._classes import by_position


def accuracy(
    scores: Tensor,
    labels: Tensor,
    top_k: int = 1,
    axis: int = 1,
    ignore_label: int | None = None,
    per_class: bool = False,
    revision: str = "1.0",
) -> Tensor | tuple[Tensor, Tensor]:
    """Caffe's Accuracy. With `per_class`, also the recall of each class."""
    check_word("revision", revision, ("1.0", "master"))
    scores, labels = by_position(scores.detach(), labels, axis)
    classes = scores.shape[1]
    if not 0 <= top_k <= classes:
        raise Rejected(f"top_k must lie between 0 and the {classes} classes, not {top_k}")

    if ignore_label is None:
        counted = None
        hits = _rank(scores, labels, revision) < top_k
        overall = hits.mean(dtype=wide(scores))
    else:
        counted = labels != ignore_label
        labels = labels * counted
        hits = (_rank(scores, labels, revision) < top_k) & counted
        total = counted.sum().clamp(min=1) if revision == "master" else counted.sum()
        overall = hits.sum().to(wide(scores)) / total
    if not per_class:
        return cast(overall, scores.dtype)

    zeros, labels = labels.new_zeros(classes), labels.flatten()
    right = zeros.scatter_add(0, labels, hits.flatten().long())
    seen = zeros.scatter_add(0, labels, torch.ones_like(labels) if counted is None else counted.flatten().long())
    return cast(overall, scores.dtype), cast(right.to(wide(scores)) / seen.clamp(min=1), scores.dtype)


def _rank(scores: Tensor, labels: Tensor, revision: str) -> Tensor:
    """How many classes are ahead of each label. A tie goes to the higher index in 1.0, and against it on master."""
    labels = labels.unsqueeze(1)
    own = scores.gather(1, labels)
    if revision == "master":
        return (scores >= own).sum(1, dtype=torch.int32) - 1
    classes = torch.arange(scores.shape[1], device=scores.device).reshape(-1, *[1] * (scores.dim() - 2))
    return ((scores > own) | ((scores == own) & (classes > labels))).sum(1, dtype=torch.int32)


def run(layer: Accuracy, scores: Tensor, labels: Tensor) -> list[Tensor]:
    tops = accuracy(scores, labels, layer.top_k, layer.axis, layer.ignore_label, layer.top_count == 2, layer.revision)
    return list(tops) if isinstance(tops, tuple) else [tops]
