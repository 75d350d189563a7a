import torch
from torch import Tensor
from torch.nn import functional

from conformance_forks.darknet2caffe.mish.definition import Mish
from conformance_torch.gradients import with_gradient


def mish(x: Tensor) -> Tensor:
    """darknet2caffe's Mish. The top is Torch's, but the slope is taken at the top instead of at `x`."""
    return with_gradient(_forward, _backward, x)


def _forward(x: Tensor) -> Tensor:
    return functional.mish(x)


def _backward(diff: Tensor, x: Tensor) -> list[Tensor]:
    return [torch.ops.aten.mish_backward(diff, functional.mish(x))]


def run(layer: Mish, x: Tensor) -> list[Tensor]:
    return [mish(x)]
