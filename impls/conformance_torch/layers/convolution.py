from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.convolution import Convolution
from conformance_torch.layers._convolution import (
    Sizes,
    add_bias,
    by_group,
    each_bottom,
    filtering,
    is_finite,
    to_columns,
)


def convolution(
    bottom: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    pad: Sizes = 0,
    dilation: Sizes = 1,
    group: int = 1,
    axis: int = 1,
) -> Tensor:
    """Caffe's Convolution over all axes after `axis`. `weight` is (outputs, channels / group, *kernel)."""
    blobs = [weight] if bias is None else [weight, bias]
    param = {"num_output": int(weight.shape[0]), "group": group, "axis": axis}
    return run(filtering("Convolution", bottom, blobs, (stride, pad, dilation), **param), bottom, *blobs)[0]


class _TimesPadding(torch.autograd.Function):
    """Leaves the top as it is, and gives the weights the gradient of the taps on the padding: diff times 0."""

    @staticmethod
    def forward(ctx: Any, top: Tensor, weights: Tensor, layer: Convolution) -> Tensor:
        ctx.layer = layer
        ctx.mark_dirty(top)
        return top

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, Tensor | None, None]:
        if is_finite(diff):
            return diff, None, None
        layer = ctx.layer
        on_padding = to_columns(layer, diff.new_ones(layer.image)).reshape(layer.taps, -1) == 0
        products = torch.where(on_padding, (diff * 0).sum(0).reshape(layer.filters, 1, 1, -1), 0)
        return diff, products.sum(-1).unflatten(-1, layer.kernel).expand(layer.weight_shape), None


def _correlate(layer: Convolution, image: Tensor, weights: Tensor, bias: Tensor | None = None) -> Tensor:
    padded = any(layer.pad_end)
    finite = is_finite(weights) if padded or max(layer.stride) > 1 else None
    if not layer.is_ordinary or finite is False:
        return add_bias(layer, by_group(layer, weights, to_columns(layer, image)), bias)
    operator = (F.conv1d, F.conv2d, F.conv3d)[len(layer.kernel) - 1]
    image, weights = image.reshape(layer.image_shape), weights.reshape(layer.weight_shape)
    if padded and finite and layer.pad == layer.pad_end:
        top = operator(image, weights, bias, layer.stride, layer.pad, layer.dilation, layer.group)
        return _TimesPadding.apply(top, weights, layer) if weights.requires_grad else top
    if padded:
        image = F.pad(image, [size for pair in zip(layer.pad[::-1], layer.pad_end[::-1]) for size in pair])
    return operator(image, weights, bias, layer.stride, 0, layer.dilation, layer.group)


def run(layer: Convolution, *inputs: Tensor) -> list[Tensor]:
    return each_bottom(layer, _correlate, inputs)
