from typing import Any

import torch
from torch import Tensor

from conformance_forks.refinedet.refinedet_detection_output.definition import DetectionOutput
from conformance_forks.ssd.detection_output import torch as ssd


@torch.no_grad()
def detection_output(
    offsets: Tensor,
    scores: Tensor,
    priors: Tensor,
    first_scores: Tensor | None = None,
    first_offsets: Tensor | None = None,
    *,
    num_classes: int,
    objectness_score: float = 0.01,
    **options: Any,
) -> Tensor:
    """RefineDet's DetectionOutput, which takes the options of SSD's. Waits for the device to count the rows."""
    boxes, variances = ssd.read_priors(priors)
    images, count, refined = len(offsets), len(boxes), None
    if first_scores is not None:
        ruled_out = ssd.leading(first_scores, images, count, 2)[..., 1:] < objectness_score
        background = torch.arange(num_classes, device=scores.device) == 0
        scores = torch.where(ruled_out, background, ssd.leading(scores, images, count, num_classes)).flatten(1)
    if first_offsets is not None:
        moves = ssd.leading(first_offsets, images, count, 4)
        moves = moves if options.get("variance_encoded_in_target") else moves * variances
        refined = ssd.decode(moves, boxes, options.get("code_type", "CORNER"))
    return ssd.detection_output(offsets, scores, priors, num_classes, refined=refined, **options)


def run(layer: DetectionOutput, *bottoms: Tensor) -> list[Tensor]:
    options = ssd.options_of(layer)
    return [detection_output(*bottoms, num_classes=layer.classes, objectness_score=layer.objectness_score, **options)]
