"""How both detectors decode their boxes and choose their rows."""

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.mobilenet_yolo.detection.definition import Head
from conformance_forks.selection import Suppression
from conformance_forks.selection.torch import suppress
from conformance_torch.checks import legacy_shape
from conformance_torch.dtypes import widened


def as_image(bottom: Tensor) -> Tensor:
    """The bottom with four axes, in at least float32 and without its gradient."""
    return widened(bottom.detach().reshape(legacy_shape(bottom)))


def decode(image: Tensor, head: Head, classes: int, depth: int) -> Tensor:
    """For each anchor of each cell, a row of its four corners and the logits of its objectness and its classes."""
    count, (channels, height, width) = len(head.anchors), image.shape[1:]
    if depth < 5 + classes or channels < count * depth:
        raise Rejected(f"{channels} channels do not hold {count} boxes with {classes} classes")
    logits = image[:, : count * depth].permute(0, 2, 3, 1).unflatten(3, (count, depth))
    anchors = torch.tensor(head.anchors, dtype=image.dtype).to(image.device)
    x = (torch.arange(width, device=image.device)[:, None] + logits[..., 0].sigmoid()) / width
    y = (torch.arange(height, device=image.device)[:, None, None] + logits[..., 1].sigmoid()) / height
    w = logits[..., 2].exp() * anchors[:, 0] / (width * head.stride)
    h = logits[..., 3].exp() * anchors[:, 1] / (height * head.stride)
    corners = torch.stack([x - w / 2, y - h / 2, x + w / 2, y + h / 2], 4)
    return torch.cat([corners, logits[..., 4 : 5 + classes]], 4).flatten(0, 3)


def detections(boxes: Tensor, labels: Tensor, scores: Tensor, suppression: Suppression, bottom: Tensor) -> Tensor:
    """The top, in the type of the first `bottom`, from candidates whose labels count from 0."""
    rows = torch.cat([torch.stack([torch.zeros_like(scores), labels + 1, scores], 1), boxes], 1)
    if len(rows):
        rows = rows[suppress(boxes[None], scores[None], suppression)[1]]
    if not len(rows):
        images = torch.arange(len(bottom), dtype=rows.dtype, device=rows.device)
        rows = torch.cat([images[:, None], rows.new_full((len(bottom), 6), -1)], 1)
    return rows[None, None].to(bottom.dtype)
