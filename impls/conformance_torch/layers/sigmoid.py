import torch
from torch import Tensor

from conformance.layers.bvlc.sigmoid import Sigmoid


def sigmoid(x: Tensor) -> Tensor:
    """Caffe's Sigmoid, which is Torch's."""
    return torch.sigmoid(x)


def run(layer: Sigmoid, x: Tensor) -> list[Tensor]:
    return [sigmoid(x)]
