from typing import Any

import torch
from torch import Tensor

from conformance_forks.ssd.detection_output import torch as ssd
from conformance_forks.textboxes.textboxes_detection_output.definition import DetectionOutput


def detection_output(offsets: Tensor, scores: Tensor, priors: Tensor, num_classes: int, **options: Any) -> Tensor:
    """The DetectionOutput of TextBoxes, which takes the options of SSD's. Waits for the device to count the rows."""
    top = ssd.detection_output(offsets, scores, priors, num_classes, **options)
    if top[0, 0, 0, 1] < 0:
        return top.new_full((1, 1, 1, 7), -1)
    return torch.cat([top[..., :3], top[..., 3:].clamp(0, 1)], dim=-1)


def run(layer: DetectionOutput, offsets: Tensor, scores: Tensor, priors: Tensor, *image: Tensor) -> list[Tensor]:
    return [detection_output(offsets, scores, priors, layer.classes, **ssd.options_of(layer))]
