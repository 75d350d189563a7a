"""What the layers with a sliding kernel share. Columns serve where Torch's own operators do not apply."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc._convolution import Filtering, Sliding
from conformance_torch.layers import defined
from conformance_torch.layers._values import known_finite, readable

Sizes = int | Sequence[int]


def sliding(layer_type: str, bottom: Tensor, sizes: Sequence[Sizes], **param: Any) -> Any:
    """The definition for `sizes`, which are kernel_size, stride, pad and dilation."""
    for field, value in zip(("kernel_size", "stride", "pad", "dilation"), sizes):
        param[field] = [int(size) for size in value] if isinstance(value, Sequence) else [value]
    return defined(layer_type, bottom, convolution_param=param)


def filtering(layer_type: str, bottom: Tensor, blobs: Sequence[Tensor], sizes: Sequence[Sizes], **param: Any) -> Any:
    """The definition for these blobs. `sizes` are stride, pad and dilation."""
    layer = sliding(layer_type, bottom, (blobs[0].shape[2:], *sizes), bias_term=len(blobs) == 2, **param)
    layer.check_blob_shapes([tuple(blob.shape) for blob in blobs])
    return layer


def is_finite(tensor: Tensor) -> bool | None:
    """None where finding out would wait for a device or break a trace.

    The CPU's kernels skip the padding and, with a stride, add products with 0 that Caffe does not have.
    Only NaN and infinities show either, so those take a slower way.
    """
    return known_finite(tensor) if readable(tensor) else None


def each_bottom(layer: Filtering, function: Callable[..., Tensor], inputs: Sequence[Tensor]) -> list[Tensor]:
    """The tops, from `function(layer, bottom, *blobs)`."""
    dtype = inputs[0].dtype
    odd = (layer.channels // layer.group) % 2 or (layer.num_output // layer.group) % 2
    # The CPU's bfloat16 kernels take channels in pairs. An odd one out gets a neighbour times 0, which spreads NaN.
    widen = odd and dtype == torch.bfloat16 and inputs[0].is_cpu
    inputs = [tensor.float() for tensor in inputs] if widen else inputs
    tops = [function(layer, bottom, *inputs[layer.top_count :]) for bottom in inputs[: layer.top_count]]
    return [(top.to(dtype) if widen else top).reshape(layer.top_shapes[0]) for top in tops]


def to_columns(layer: Sliding, image: Tensor) -> Tensor:
    """One row for each plane of the image, holding its value at each tap and then each position."""
    planes = F.pad(image.reshape(-1, math.prod(layer.image)), (0, 1))
    return planes.index_select(1, torch.as_tensor(layer.cells(), device=image.device))


def from_columns(layer: Sliding, columns: Tensor) -> Tensor:
    """The transpose of `to_columns`: one row for each plane, with the sum of what falls on each cell."""
    cells = torch.as_tensor(layer.cells(), device=columns.device)
    columns = columns.reshape(-1, cells.shape[0])
    zeros = columns.new_zeros(columns.shape[0], math.prod(layer.image) + 1)
    return zeros.scatter_add(1, cells.expand_as(columns), columns)[:, :-1]


def by_group(layer: Filtering, weights: Tensor, values: Tensor, transpose: bool = False) -> Tensor:
    """The filters of each group times its columns or, transposed, times its responses."""
    filters = weights.reshape(layer.group, layer.filters // layer.group, -1)
    filters = filters.transpose(1, 2) if transpose else filters
    return filters @ values.reshape(-1, layer.group, filters.shape[2], math.prod(layer.positions))


def add_bias(layer: Filtering, values: Tensor, bias: Tensor | None) -> Tensor:
    values = values.reshape(layer.batch, layer.num_output, -1)
    return values if bias is None else values + bias[:, None]
