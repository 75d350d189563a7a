from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from conformance_forks.darknet2caffe.mish.definition import Mish


def mish(x: Tensor) -> Tensor:
    """darknet2caffe's Mish. The top is Torch's, but the slope is taken at the top instead of at `x`."""
    if x.requires_grad and torch.is_grad_enabled():
        return _SlopeAtTheTop.apply(x)
    return functional.mish(x)


class _SlopeAtTheTop(torch.autograd.Function):
    """Only the bottom is kept, so the top may be changed in place."""

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        ctx.save_for_backward(x)
        return functional.mish(x)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> Tensor:
        (x,) = ctx.saved_tensors
        return torch.ops.aten.mish_backward(diff, functional.mish(x))


def run(layer: Mish, x: Tensor) -> list[Tensor]:
    return [mish(x)]
