from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.tolerance import FLT_MAX
from conformance_forks.selection import Suppression
from conformance_forks.selection.torch import suppress
from conformance_forks.ssd.detection_output.definition import DetectionOutput
from conformance_torch.dtypes import wide


def leading(bottom: Tensor, *shape: int) -> Tensor:
    """The first values of a bottom in another shape, and in at least 32 bits."""
    count = torch.Size(shape).numel()
    if bottom.numel() < count:
        raise Rejected(f"a bottom of shape {tuple(bottom.shape)} must hold {count} values")
    return bottom.flatten()[:count].reshape(shape).to(wide(bottom))


def read_priors(priors: Tensor) -> Tensor:
    """PriorBox's top as (2, priors, 4): the boxes and the variances."""
    if priors.dim() < 3:
        raise Rejected(f"the priors must be (1, 2, 4 * priors), not {tuple(priors.shape)}")
    return leading(priors, 2, priors.shape[2] // 4, 4)


def decode(moves: Tensor, boxes: Tensor, code_type: str = "CORNER") -> Tensor:
    """Boxes (..., 4) after offsets that are already multiplied by their variances."""
    low, high = boxes.split(2, dim=-1)
    side = high - low
    if code_type == "CORNER":
        return boxes + moves
    if code_type == "CORNER_SIZE":
        return boxes + moves * torch.cat([side, side], dim=-1)
    if code_type != "CENTER_SIZE":
        raise Rejected(f"code_type must be CORNER, CENTER_SIZE or CORNER_SIZE, not {code_type!r}")
    centre, half = (low + high) / 2 + moves[..., :2] * side, moves[..., 2:].exp() * side / 2
    return torch.cat([centre - half, centre + half], dim=-1)


@torch.no_grad()
def detection_output(
    offsets: Tensor,
    scores: Tensor,
    priors: Tensor,
    num_classes: int,
    *,
    code_type: str = "CORNER",
    share_location: bool = True,
    background_label_id: int = 0,
    variance_encoded_in_target: bool = False,
    confidence_threshold: float = -FLT_MAX,
    nms_threshold: float = 0.3,
    top_k: int | None = None,
    eta: float = 1.0,
    keep_top_k: int | None = None,
    refined: Tensor | None = None,
) -> Tensor:
    """SSD's DetectionOutput: (1, 1, rows, 7). Waits for the device to count the rows.

    `refined` are boxes (images, priors, 4) that take the place of those in `priors`.
    """
    boxes, variances = read_priors(priors)
    images, count, box_classes = len(offsets), len(boxes), 1 if share_location else num_classes
    found = [(*bottom.shape, 1, 1)[:2] for bottom in (offsets, scores)]
    if found != [(images, count * box_classes * 4), (images, count * num_classes)]:
        raise Rejected(f"offsets {tuple(offsets.shape)} and scores {tuple(scores.shape)} do not fit {count} priors")
    if not (nms_threshold >= 0 and 0 < eta <= 1):
        raise Rejected("nms_threshold must not be negative, and eta must be above 0 and at most 1")

    nothing = offsets.new_full((1, 1, images, 7), -1)
    nothing[..., 0] = torch.arange(images, device=offsets.device)
    labels = torch.tensor([each for each in range(num_classes) if each != background_label_id]).to(offsets.device)
    if not len(labels):
        return nothing

    moves = leading(offsets, images, count, box_classes, 4).transpose(1, 2)
    moves = moves if variance_encoded_in_target else moves * variances
    boxes = decode(moves, boxes if refined is None else refined[:, None], code_type)
    boxes = boxes.expand(-1, num_classes, -1, -1)[:, labels].flatten(0, 1)
    scores = leading(scores, images, count, num_classes).transpose(1, 2)[:, labels].flatten(0, 1)
    settings = Suppression(nms_threshold, min_score=confidence_threshold, top_k=top_k, limit=keep_top_k, eta=eta)
    group, prior = suppress(boxes, scores, settings)
    if not len(group):
        return nothing

    image, score = group // len(labels), scores[group, prior]
    rows = torch.column_stack([image, labels[group % len(labels)], score, boxes[group, prior]])
    if keep_top_k is not None:
        order = score.argsort(descending=True, stable=True)
        order = order[image[order].argsort(stable=True)]
        rank = torch.arange(len(order), device=order.device) - torch.searchsorted(image, image)
        rows = rows[order[rank < keep_top_k].sort().values]
    return rows[None, None].to(offsets.dtype)


def options_of(layer: DetectionOutput) -> dict[str, Any]:
    """A layer's settings as the keywords of `detection_output`."""
    return {
        "code_type": layer.code_type,
        "share_location": layer.shared,
        "background_label_id": layer.background,
        "variance_encoded_in_target": not layer.applies_variances,
        "confidence_threshold": layer.suppression.min_score,
        "nms_threshold": layer.suppression.threshold,
        "top_k": layer.suppression.top_k,
        "eta": layer.suppression.eta,
        "keep_top_k": layer.keep_top_k,
    }


def run(layer: DetectionOutput, offsets: Tensor, scores: Tensor, priors: Tensor, *image: Tensor) -> list[Tensor]:
    return [detection_output(offsets, scores, priors, layer.classes, **options_of(layer))]
