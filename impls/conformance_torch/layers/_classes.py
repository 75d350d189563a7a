"""What the layers that take class scores and labels share."""

import torch
from torch import Tensor

from conformance.layers.bvlc._classes import Classifier


def class_labels(layer: Classifier, values: Tensor) -> tuple[Tensor, Tensor]:
    """The labels as (outer, 1, inner) class indices, 0 where ignored, and the mask of those that count."""
    whole = values.reshape(layer.outer, 1, layer.inner).long()
    if layer.ignore_label is None:
        return whole, torch.ones_like(whole, dtype=torch.bool)
    counted = whole != layer.ignore_label
    return whole * counted, counted


def wide(tensor: Tensor) -> torch.dtype:
    """The type to count and sum in: the tensor's own, but at least float32."""
    return torch.promote_types(tensor.dtype, torch.float32)
