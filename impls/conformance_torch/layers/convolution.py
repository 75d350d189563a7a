from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.convolution import Convolution
from conformance_torch.checks import canonical_axis, check_axis_count, check_shape
from conformance_torch.gradients import needs_gradient
from conformance_torch.layers._convolution import (
    Kernel,
    Sizes,
    as_items,
    as_top,
    checked_kernel,
    correlate,
    has_operator,
    padded,
    spread,
    spreads_nan_in_bfloat16,
    weight_diff,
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
    """Caffe's Convolution over all axes after `axis`. `weight` is (outputs, channels / group, *kernel).

    It is `correlate` on the padded bottom. Only NaN and infinities need the two detours, which the functions
    `spreads_nan_in_bfloat16` and `spread` explain.
    """
    axis = canonical_axis(axis, bottom)
    rank, channels = bottom.dim() - axis - 1, bottom.shape[axis]
    check_axis_count("weight", weight, rank + 2, rank + 2)
    outputs, channels_per_group, *kernel_size = weight.shape
    if group < 1 or outputs % group != 0 or channels_per_group * group != channels:
        raise Rejected(f"a weight of shape {tuple(weight.shape)} does not fit {channels} channels in {group} groups")
    if bias is not None:
        check_shape("bias", bias, (outputs,))
    if spreads_nan_in_bfloat16(bottom, weight, group):
        bias = None if bias is None else bias.float()
        return convolution(bottom.float(), weight.float(), bias, stride, pad, dilation, group, axis).bfloat16()

    kernel = checked_kernel(rank, kernel_size, stride, pad, dilation)
    image = padded(as_items(bottom, axis), kernel)
    if needs_gradient(image) and has_operator(kernel) and max(kernel.stride) > 1:
        return as_top(_Strided.apply(image, weight, bias, kernel, group), bottom, axis)
    return as_top(correlate(image, weight, bias, kernel, group), bottom, axis)


class _Strided(torch.autograd.Function):
    """Torch's convolution, but with the image's diff from `spread`, which says why."""

    @staticmethod
    def forward(ctx: Any, image: Tensor, weight: Tensor, bias: Tensor | None, kernel: Kernel, group: int) -> Tensor:
        ctx.save_for_backward(image, weight)
        ctx.kernel, ctx.group = kernel, group
        return correlate(image, weight, bias, kernel, group)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor | None, ...]:
        image, weight = (tensor.to(diff.dtype) for tensor in ctx.saved_tensors)  # Autocast may have narrowed the top.
        of_image = spread(diff, weight, image.shape[2:], ctx.kernel, ctx.group)
        of_weight = weight_diff(image, diff, weight, ctx.kernel, ctx.group) if ctx.needs_input_grad[1] else None
        of_bias = diff.sum([0, *range(2, diff.dim())]) if ctx.needs_input_grad[2] else None
        return of_image, of_weight, of_bias, None, None


def run(layer: Convolution, *inputs: Tensor) -> list[Tensor]:
    bottoms, weight = inputs[: layer.top_count], inputs[layer.top_count]
    bias = inputs[-1] if layer.bias_term else None
    return [
        convolution(bottom, weight, bias, layer.stride, layer.pad, layer.dilation, layer.group, layer.axis)
        for bottom in bottoms
    ]
