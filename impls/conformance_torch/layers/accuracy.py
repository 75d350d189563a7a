import torch
from torch import Tensor

from conformance.layers.bvlc.accuracy import Accuracy
from conformance_torch.layers import defined
from conformance_torch.layers._classes import class_labels, wide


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
    param = {"top_k": top_k, "axis": axis, "ignore_label": ignore_label}
    layer = defined("Accuracy", scores, labels, tops=1 + per_class, revision=revision, accuracy_param=param)
    tops = run(layer, scores, labels)
    return (tops[0], tops[1]) if per_class else tops[0]


def run(layer: Accuracy, scores: Tensor, label_values: Tensor) -> list[Tensor]:
    labels, counted = class_labels(layer, label_values)
    scores = scores.detach().reshape(layer.folded)
    own = scores.gather(1, labels)
    classes = torch.arange(layer.classes, device=scores.device)[:, None]
    if layer.revision == "master":
        rank = (scores >= own).sum(1, keepdim=True, dtype=torch.int32) - 1
    else:
        rank = ((scores > own) | ((scores == own) & (classes > labels))).sum(1, keepdim=True, dtype=torch.int32)
    hits = (rank < layer.top_k) & counted

    total = counted.sum().clamp(min=1) if layer.revision == "master" else counted.sum()
    tops = [hits.sum().to(wide(scores)) / total]
    if layer.top_count == 2:
        zeros = labels.new_zeros(layer.classes)
        right, seen = (zeros.scatter_add(0, labels.flatten(), x.flatten().long()) for x in (hits, counted))
        tops.append(right.to(wide(scores)) / seen.clamp(min=1))
    return [top.to(scores.dtype) for top in tops]
