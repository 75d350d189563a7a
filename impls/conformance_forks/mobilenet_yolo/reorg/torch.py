from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.mobilenet_yolo.reorg.definition import Reorg


class _WithZeroGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        return x.clone()

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> Tensor:
        return torch.zeros_like(diff)


def reorg(x: Tensor, stride: int, reverse: bool = False) -> Tensor:
    """MobileNet-YOLO's Reorg, in Darknet's order, and not `pixel_unshuffle`'s. As in the fork, its gradient is 0."""
    if x.dim() > 4 or stride < 1:
        raise Rejected(f"reorg takes up to four axes and a positive stride, not {x.dim()} axes and the stride {stride}")
    items, channels, height, width = (*x.shape, 1, 1, 1, 1)[:4]
    square = stride * stride
    if channels % square or (not reverse and (height % stride or width % stride)):
        raise Rejected(f"the stride {stride} does not fit a bottom of shape {tuple(x.shape)}")
    if x.requires_grad and torch.is_grad_enabled():
        x = _WithZeroGradient.apply(x)
    if reverse:
        blocks = x.reshape(items, stride, stride, channels // square, height, width)
        return blocks.movedim((1, 2), (3, 5)).reshape(items, channels // square, height * stride, width * stride)
    blocks = x.reshape(items, channels // square, height, stride, width, stride)
    return blocks.movedim((3, 5), (1, 2)).reshape(items, channels * square, height // stride, width // stride)


def run(layer: Reorg, x: Tensor) -> list[Tensor]:
    return [reorg(x, layer.stride, layer.reverse)]
