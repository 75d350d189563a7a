import torch
from torch import Tensor

from conformance.layers.bvlc.tanh import TanH


def tanh(x: Tensor) -> Tensor:
    """Caffe's TanH, which is Torch's."""
    return torch.tanh(x)


def run(layer: TanH, x: Tensor) -> list[Tensor]:
    return [tanh(x)]
