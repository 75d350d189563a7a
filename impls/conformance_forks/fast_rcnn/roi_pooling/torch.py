import math

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.tolerance import FLT_MAX
from conformance_forks.fast_rcnn.roi_pooling.definition import ROIPooling
from conformance_torch.checks import legacy_shape

_CHANNELS = 32  # So many channels have their tables in memory at once.


def round_away(values: Tensor) -> Tensor:
    """C's `round`. Torch's takes halves to the even number."""
    whole = values.trunc()
    return whole + (2 * (values - whole)).trunc()


def _levels(size: int) -> int:
    """How many powers of two are at most `size`."""
    count = 1
    while 2**count <= size:
        count += 1
    return count


def _cover(first: Tensor, last: Tensor, count: int, size: int) -> tuple[Tensor, Tensor, Tensor]:
    """Along one axis, each bin as two runs of 2**level cells: the level, their two starts, and whether it is empty."""
    length = (last - first + 1).clamp(min=1).float()
    step = length / torch.full_like(length, count)  # A GPU would multiply by the reciprocal of a plain number.
    edges = torch.arange(count + 1, dtype=torch.float32, device=first.device) * step[:, None]
    start = (edges[:, :-1].floor().long() + first[:, None]).clamp(0, size)
    end = (edges[:, 1:].ceil().long() + first[:, None]).clamp(0, size)
    powers = 2 ** torch.arange(_levels(size), device=first.device)
    level = ((end - start)[..., None] >= powers[1:]).sum(-1)
    return level, torch.stack([start, end - 2**level]).clamp(0, size - 1), end <= start


def _run_maxima(x: Tensor, axis: int) -> Tensor:
    """The maxima of the runs of 1, 2, 4 and more cells that start at each cell, with their level as a new `axis`."""
    tables = [x]
    for level in range(_levels(x.shape[axis]) - 1):
        tables.append(torch.maximum(tables[-1], tables[-1].roll(-(2**level), axis)))
    return torch.stack(tables, axis)


def roi_pooling(x: Tensor, rois: Tensor, pooled_h: int, pooled_w: int, spatial_scale: float = 1.0) -> Tensor:
    """Fast R-CNN's ROIPooling of regions (image, xmin, ymin, xmax, ymax). No size depends on their values.

    Each bin is the maximum of four overlapping rectangles, whose sides are powers of two. The fork has no gradient on
    the CPU, so autograd's is not checked against it.
    """
    if min(pooled_h, pooled_w) < 1 or math.prod(rois.shape[1:]) < 5:
        raise Rejected("roi_pooling takes five values for each region, and positive pooled sizes")
    x = x.reshape(legacy_shape(x))
    height, width = x.shape[2:]
    rois = rois.detach().flatten(1).float()
    xmin, ymin, xmax, ymax = round_away(rois[:, 1:5] * spatial_scale).long().unbind(1)
    row_level, rows, no_rows = _cover(ymin, ymax, pooled_h, height)
    column_level, columns, no_columns = _cover(xmin, xmax, pooled_w, width)
    rows = (rois[:, :1].long() * _levels(height) + row_level) * height + rows
    columns = column_level * width + columns
    corners = rows[:, None, :, :, None] * (_levels(width) * width) + columns[None, :, :, None, :]

    lowest = max(-FLT_MAX, torch.finfo(x.dtype).min)
    maps = x.nan_to_num(lowest, math.inf, lowest).permute(0, 2, 3, 1)
    parts = []
    for part in maps.split(_CHANNELS, 3):
        table = _run_maxima(_run_maxima(part.contiguous(), 2), 1).flatten(0, 4)
        parts.append(table.index_select(0, corners.flatten()).unflatten(0, (4, -1)).amax(0))
    top = torch.cat(parts, 1).unflatten(0, (-1, pooled_h, pooled_w)).permute(0, 3, 1, 2)
    return top.masked_fill(no_rows[:, None, :, None] | no_columns[:, None, None, :], 0).contiguous()


def run(layer: ROIPooling, x: Tensor, rois: Tensor) -> list[Tensor]:
    return [roi_pooling(x, rois, *layer.pooled, layer.scale)]
