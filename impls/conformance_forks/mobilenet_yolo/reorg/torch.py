import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.mobilenet_yolo.reorg.definition import Reorg
from conformance_torch.checks import legacy_shape
from conformance_torch.gradients import needs_gradient, with_gradient


def reorg(x: Tensor, stride: int, reverse: bool = False) -> Tensor:
    """MobileNet-YOLO's Reorg, in Darknet's order, and not `pixel_unshuffle`'s. As in the fork, its gradient is 0."""
    if stride < 1:
        raise Rejected(f"the stride must be positive, not {stride}")
    items, channels, height, width = legacy_shape(x)
    square = stride * stride
    if channels % square or (not reverse and (height % stride or width % stride)):
        raise Rejected(f"the stride {stride} does not fit a bottom of shape {tuple(x.shape)}")
    if needs_gradient(x):
        x = with_gradient(lambda x: x.clone(), lambda diff, x: [torch.zeros_like(diff)], x)
    if reverse:
        blocks = x.reshape(items, stride, stride, channels // square, height, width)
        return blocks.movedim((1, 2), (3, 5)).reshape(items, channels // square, height * stride, width * stride)
    blocks = x.reshape(items, channels // square, height, stride, width, stride)
    return blocks.movedim((3, 5), (1, 2)).reshape(items, channels * square, height // stride, width // stride)


def run(layer: Reorg, x: Tensor) -> list[Tensor]:
    return [reorg(x, layer.stride, layer.reverse)]
