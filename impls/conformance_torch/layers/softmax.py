import torch
from torch import Tensor

from conformance.layers.bvlc.softmax import Softmax
from conformance_torch.checks import canonical_axis


def softmax(scores: Tensor, axis: int = 1) -> Tensor:
    """Caffe's Softmax, over axis 1 unless told otherwise."""
    return torch.softmax(scores, canonical_axis(axis, scores))


def run(layer: Softmax, scores: Tensor) -> list[Tensor]:
    return [softmax(scores, layer.axis)]
