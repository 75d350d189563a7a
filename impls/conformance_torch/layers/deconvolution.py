from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.deconvolution import Deconvolution
from conformance_torch.checks import canonical_axis, check_axis_count, check_shape
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._convolution import (
    Kernel,
    Sizes,
    add_bias,
    as_items,
    as_top,
    checked_kernel,
    correlate,
    has_operator,
    spread,
    spreads_nan_in_bfloat16,
    weight_diff,
)


def deconvolution(
    bottom: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    pad: Sizes = 0,
    dilation: Sizes = 1,
    group: int = 1,
    axis: int = 1,
) -> Tensor:
    """Caffe's Deconvolution over all axes after `axis`. `weight` is (channels, outputs / group, *kernel)."""
    axis = canonical_axis(axis, bottom)
    rank, channels = bottom.dim() - axis - 1, bottom.shape[axis]
    check_axis_count("weight", weight, rank + 2, rank + 2)
    filters, outputs_per_group, *kernel_size = weight.shape
    if group < 1 or filters % group != 0 or filters != channels:
        raise Rejected(f"a weight of shape {tuple(weight.shape)} does not fit {channels} channels in {group} groups")
    if bias is not None:
        check_shape("bias", bias, (outputs_per_group * group,))
    if spreads_nan_in_bfloat16(bottom, weight, group):
        bias = None if bias is None else bias.float()
        return deconvolution(bottom.float(), weight.float(), bias, stride, pad, dilation, group, axis).bfloat16()

    kernel = checked_kernel(rank, kernel_size, stride, pad, dilation)
    image = _image(as_items(bottom, axis), weight, kernel, group)
    return as_top(add_bias(_without_padding(image, kernel), bias).contiguous(), bottom, axis)


def _image(responses: Tensor, weight: Tensor, kernel: Kernel, group: int) -> Tensor:
    """The top before its padding is cut off."""
    axes = zip(responses.shape[2:], kernel.size, kernel.stride, kernel.dilation)
    image_size = [stride * (count - 1) + dilation * (size - 1) + 1 for count, size, stride, dilation in axes]

    def forward(responses: Tensor, weight: Tensor) -> Tensor:
        return spread(responses, weight, image_size, kernel, group)

    def backward(diff: Tensor, responses: Tensor, weight: Tensor) -> list[Tensor]:
        """Autograd would give the same, but by way of one gradient of the weights for each item."""
        responses, weight = responses.to(diff.dtype), weight.to(diff.dtype)  # Autocast may have narrowed the top.
        return [correlate(diff, weight, None, kernel, group), weight_diff(diff, responses, weight, kernel, group)]

    if not has_operator(kernel):
        return forward(responses, weight)
    # ONNX Runtime's ConvTranspose goes by columns itself, and more runtimes know it than know Col2Im.
    if max(kernel.stride) == 1 or torch.onnx.is_in_onnx_export():
        operator = (F.conv_transpose1d, F.conv_transpose2d, F.conv_transpose3d)[len(kernel.size) - 1]
        return operator(responses, weight, None, kernel.stride, 0, 0, group, kernel.dilation)
    return with_gradient(forward, backward, responses, weight)


def _without_padding(image: Tensor, kernel: Kernel) -> Tensor:
    for axis, pad in enumerate(kernel.pad, 2):
        length = image.shape[axis] - 2 * pad
        if length < 1:
            raise Rejected(f"a pad of {pad} leaves nothing of a side of {image.shape[axis]}")
        if pad > 0:
            image = image.narrow(axis, pad, length)
    return image


def run(layer: Deconvolution, *inputs: Tensor) -> list[Tensor]:
    bottoms, weight = inputs[: layer.top_count], inputs[layer.top_count]
    bias = inputs[-1] if layer.bias_term else None
    return [
        deconvolution(bottom, weight, bias, layer.stride, layer.pad, layer.dilation, layer.group, layer.axis)
        for bottom in bottoms
    ]
