"""What the layers with a sliding kernel share.

An image is (items, channels, *cells), and includes its padding: Caffe multiplies by those zeros, which NaN and
infinities show, while Torch's kernels may skip them. Responses are (items, filters, *positions), and weights are
(filters, channels / group, *taps). Convolution takes an image to its responses, and Deconvolution goes back.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.grad import conv1d_weight, conv2d_weight, conv3d_weight

from conformance.errors import Rejected

Sizes = int | Sequence[int]


class Kernel(NamedTuple):
    """One number for each spatial axis. Tap t at position p lies on the cell p * stride + t * dilation."""

    size: tuple[int, ...]
    stride: tuple[int, ...]
    pad: tuple[int, ...]
    dilation: tuple[int, ...]


def _per_axis(name: str, sizes: Sizes, rank: int, least: int, default: int | None = None) -> tuple[int, ...]:
    """One size for each axis. An empty list stands for the default, as an absent field does in Caffe."""
    if isinstance(sizes, int) and sizes >= least:
        return (sizes,) * rank
    values = tuple(sizes) if isinstance(sizes, Sequence) else (sizes,)
    if not values and default is not None:
        values = (default,)
    if len(values) not in (1, rank):
        raise Rejected(f"give {name} once, or once for each of {rank} spatial axes")
    if rank > 0 and min(values) < least:
        raise Rejected(f"{name} must be at least {least}, not {sizes}")
    return values if len(values) == rank else values * rank


def checked_kernel(rank: int, size: Sizes, stride: Sizes, pad: Sizes, dilation: Sizes) -> Kernel:
    """The kernel for `rank` spatial axes, from sizes that are given once or for each axis."""
    return Kernel(
        _per_axis("kernel_size", size, rank, least=1),
        _per_axis("stride", stride, rank, least=1, default=1),
        _per_axis("pad", pad, rank, least=0, default=0),
        _per_axis("dilation", dilation, rank, least=0, default=1),
    )


def has_operator(kernel: Kernel) -> bool:
    """Whether Torch's convolutions take this kernel."""
    return 1 <= len(kernel.size) <= 3 and min(kernel.dilation) > 0


def spreads_nan_in_bfloat16(bottom: Tensor, weight: Tensor, group: int) -> bool:
    """The CPU's bfloat16 kernels take channels in pairs. An odd one out gets a neighbour times 0, which may be NaN."""
    if bottom.dtype != torch.bfloat16 or not bottom.is_cpu:
        return False
    return (weight.shape[0] // group) % 2 == 1 or weight.shape[1] % 2 == 1


def as_items(bottom: Tensor, axis: int) -> Tensor:
    """The bottom with the axes before its channels merged into one."""
    return bottom if axis == 1 else bottom.reshape(-1, *bottom.shape[axis:])


def as_top(items: Tensor, bottom: Tensor, axis: int) -> Tensor:
    """Undoes `as_items` on a result."""
    return items if axis == 1 else items.reshape(*bottom.shape[:axis], *items.shape[1:])


def padded(items: Tensor, kernel: Kernel) -> Tensor:
    """The image, with its padding. Caffe also fills a first window that overhangs by less than the stride."""
    amounts: list[int] = []
    for length, size, stride, pad, dilation in zip(items.shape[2:], *kernel):
        overhang = dilation * (size - 1) + 1 - length - 2 * pad
        if overhang >= stride:
            raise Rejected(f"a kernel of {size} leaves no window on a side of {length}")
        amounts = [pad, pad + overhang if overhang > 0 else pad, *amounts]
    return F.pad(items, amounts) if any(amount > 0 for amount in amounts) else items


def positions(image_size: Sequence[int], kernel: Kernel) -> list[int]:
    """The number of windows along each axis."""
    axes = zip(image_size, kernel.size, kernel.stride, kernel.dilation)
    return [(length - dilation * (size - 1) - 1) // stride + 1 for length, size, stride, dilation in axes]


def _cells(image_size: Sequence[int], kernel: Kernel, device: torch.device) -> Tensor:
    """For each tap and then each position, the index of its cell in a flattened plane."""
    taps = starts = torch.zeros(1, dtype=torch.long, device=device)
    for axis, count in enumerate(positions(image_size, kernel)):
        offsets = torch.arange(kernel.size[axis], device=device) * kernel.dilation[axis]
        taps = (taps[:, None] * image_size[axis] + offsets).flatten()
        offsets = torch.arange(count, device=device) * kernel.stride[axis]
        starts = (starts[:, None] * image_size[axis] + offsets).flatten()
    return (taps[:, None] + starts).flatten()


def to_columns(image: Tensor, kernel: Kernel) -> Tensor:
    """Caffe's im2col: (items, channels * taps, positions). It is `F.unfold` for any number of spatial axes."""
    if len(kernel.size) == 2 and has_operator(kernel):
        return F.unfold(image, kernel.size, kernel.dilation, 0, kernel.stride)
    items, channels, *image_size = image.shape
    columns = image.reshape(items, channels, -1).index_select(2, _cells(image_size, kernel, image.device))
    return columns.reshape(items, channels * math.prod(kernel.size), -1)


def from_columns(columns: Tensor, image_size: Sequence[int], kernel: Kernel) -> Tensor:
    """Caffe's col2im: the image with the sum of what falls on each cell. It is `F.fold` for any number of axes."""
    if len(kernel.size) == 2 and has_operator(kernel):
        return F.fold(columns, tuple(image_size), kernel.size, kernel.dilation, 0, kernel.stride)
    items, channels = columns.shape[0], columns.shape[1] // math.prod(kernel.size)
    planes = columns.reshape(items, channels, -1)
    cells = _cells(image_size, kernel, columns.device).expand_as(planes)
    image = planes.new_zeros(items, channels, *image_size)
    image.view(items, channels, -1).scatter_add_(2, cells, planes)
    return image


def correlate(image: Tensor, weight: Tensor, bias: Tensor | None, kernel: Kernel, group: int) -> Tensor:
    """The responses: each filter's dot product with each window, plus the bias."""
    if has_operator(kernel):
        operator = (F.conv1d, F.conv2d, F.conv3d)[len(kernel.size) - 1]
        return operator(image, weight, bias, kernel.stride, 0, kernel.dilation, group)
    filters = weight.reshape(group, weight.shape[0] // group, -1)
    responses = filters @ to_columns(image, kernel).unflatten(1, (group, -1))
    return add_bias(responses.reshape(image.shape[0], weight.shape[0], *positions(image.shape[2:], kernel)), bias)


def spread(responses: Tensor, weight: Tensor, image_size: Sequence[int], kernel: Kernel, group: int) -> Tensor:
    """The image to whose windows each response adds its scaled filter: the transpose of `correlate`.

    This goes by columns, as Caffe does. With a stride, Torch's own kernels also multiply the weights by zeros that
    stand for no response, so that a NaN or infinite weight reaches cells on which its tap never lands.
    """
    filters = weight.reshape(1, group, weight.shape[0] // group, -1).mT
    columns = filters @ responses.reshape(responses.shape[0], group, weight.shape[0] // group, -1)
    return from_columns(columns.flatten(1, 2), image_size, kernel)


def weight_diff(image: Tensor, responses: Tensor, weight: Tensor, kernel: Kernel, group: int) -> Tensor:
    """The gradient of the weights, where either the image or the responses are a diff."""
    operator = (conv1d_weight, conv2d_weight, conv3d_weight)[len(kernel.size) - 1]
    return operator(image, weight.shape, responses, kernel.stride, 0, kernel.dilation, group)


def add_bias(items: Tensor, bias: Tensor | None) -> Tensor:
    """Adds one value to each channel."""
    if bias is None:
        return items
    return items + bias.to(items.dtype).reshape(-1, *[1] * (items.dim() - 2))
