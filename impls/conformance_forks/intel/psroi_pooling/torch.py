from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.fast_rcnn.roi_pooling.torch import round_away
from conformance_forks.intel.psroi_pooling.definition import PSROIPooling
from conformance_torch.checks import legacy_shape
from conformance_torch.dtypes import wide


def _members(start: Tensor, end: Tensor, bins: int, size: int) -> Tensor:
    """Along one axis, whether each cell is in each bin, as (bin, cell, region)."""
    length = (end - start).clamp(min=0.1)
    step = length / torch.full_like(length, bins)  # A GPU would multiply by the reciprocal of a plain number.
    edges = torch.arange(bins + 1, dtype=torch.float32, device=start.device)[:, None, None] * step + start
    cells = torch.arange(size, device=start.device)[:, None]
    return (cells >= edges[:-1].floor()) & (cells < edges[1:].ceil())


def _sum_apart(add: Callable[[Tensor], Tensor], values: Tensor) -> Tensor:
    """`add(values)` for a product with masks, whose zeros must not carry NaN or infinity into other sums."""
    rising, falling = (add((~holds).to(values.dtype)) > 0 for holds in (values < math.inf, values > -math.inf))
    return add(values.nan_to_num(0, 0, 0)) + torch.where(rising, math.inf, 0) - torch.where(falling, math.inf, 0)


class _BinSums(torch.autograd.Function):
    """From maps (image, channel, i, j, height, width) to the sums of their bins (channel, i, j, region)."""

    @staticmethod
    def forward(ctx: Any, maps: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
        ctx.save_for_backward(rows, columns)
        return _sum_apart(lambda x: (torch.einsum("ncijhw,jwr->ncijhr", x, columns) * rows).sum((0, 4)), maps)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None, None]:
        rows, columns = ctx.saved_tensors
        spread = _sum_apart(lambda x: torch.einsum("ncijhr,jwr->ncijhw", x[:, :, :, None] * rows, columns), diff)
        return spread, None, None


def psroi_pooling(x: Tensor, rois: Tensor, spatial_scale: float, output_dim: int, group_size: int) -> Tensor:
    """R-FCN's PSROIPooling of regions (image, xmin, ymin, xmax, ymax). Unlike torchvision's, it has the last pixel.

    No size depends on the regions' values. One that names no image of the batch gives zeros.
    """
    items, channels, height, width = legacy_shape(x)
    if min(output_dim, group_size) < 1 or channels != output_dim * group_size**2:
        raise Rejected(f"output_dim {output_dim} and group_size {group_size} do not fit the shape {tuple(x.shape)}")
    if math.prod(rois.shape[1:]) < 5:
        raise Rejected(f"each region needs five values, which the shape {tuple(rois.shape)} does not hold")
    rois = rois.detach().flatten()[: 5 * rois.shape[0]].reshape(-1, 5).float()
    xmin, ymin, xmax, ymax = round_away(rois[:, 1:]).unbind(1)
    rows = _members(ymin * spatial_scale, (ymax + 1) * spatial_scale, group_size, height)
    columns = _members(xmin * spatial_scale, (xmax + 1) * spatial_scale, group_size, width)
    areas = (rows.sum(1)[:, None] * columns.sum(1)).clamp(min=1)
    is_its_image = torch.arange(items, device=x.device)[:, None] == rois[:, 0].long()
    rows = is_its_image[:, None, None, None, None] & rows[:, None]

    dtype = wide(x)
    maps = x.to(dtype).reshape(items, output_dim, group_size, group_size, height, width)
    sums = _BinSums.apply(maps, rows.to(dtype), columns.to(dtype))
    return (sums / areas).permute(3, 0, 1, 2).to(x.dtype).contiguous()


def run(layer: PSROIPooling, x: Tensor, rois: Tensor) -> list[Tensor]:
    return [psroi_pooling(x, rois, layer.scale, layer.output_dim, layer.group_size)]
