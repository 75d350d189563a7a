import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc._windows import Windows
from conformance.layers.bvlc.pooling import Pooling
from conformance.layers.tolerance import FLT_MAX
from conformance_torch.layers import defined

Pair = int | tuple[int, int]


def pooling(
    bottom: Tensor,
    kernel_size: Pair | None = None,
    stride: Pair = 1,
    pad: Pair = 0,
    pool: str = "MAX",
    global_pooling: bool = False,
    round_mode: str = "CEIL",
    return_mask: bool = False,
) -> Any:
    """Caffe's Pooling: `pool` is MAX or AVE, and a size is one number or (height, width).

    Unlike in Torch, the stride defaults to 1 and the top's size is rounded up unless `round_mode` is FLOOR.
    With `return_mask`, MAX also returns the index of each maximum in its plane, in the bottom's dtype.
    """
    param: dict[str, Any] = {"pool": pool, "global_pooling": global_pooling, "round_mode": round_mode}
    for name, value in (("kernel", kernel_size), ("stride", stride), ("pad", pad)):
        if value is not None:
            param[f"{name}_h"], param[f"{name}_w"] = (value, value) if isinstance(value, int) else value
    tops = run(defined("Pooling", bottom, tops=1 + return_mask, revision="master", pooling_param=param), bottom)
    return tuple(tops) if return_mask else tops[0]


def _lowest(values: Tensor) -> float:
    return max(-FLT_MAX, torch.finfo(values.dtype).min)


class _Eligible(torch.autograd.Function):
    """NaN and -inf become the value that every maximum starts from. They never win, so the diff passes as it is."""

    @staticmethod
    def forward(ctx: Any, bottom: Tensor) -> Tensor:
        return bottom.nan_to_num(_lowest(bottom), math.inf, _lowest(bottom))

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> Tensor:
        return diff


def _arguments(windows: Windows, bottom: Tensor, fill: float) -> tuple[Tensor, dict[str, Any]]:
    """The input and the options for Torch's pooling, which itself pads by at most half a kernel."""
    rows, columns = windows
    padding = (rows.pad, columns.pad)
    if any(2 * side.pad > side.kernel for side in windows):
        bottom, padding = F.pad(bottom, (columns.pad, columns.pad, rows.pad, rows.pad), value=fill), (0, 0)
    return bottom, {
        "kernel_size": (rows.kernel, columns.kernel),
        "stride": (rows.stride, columns.stride),
        "padding": padding,
        "ceil_mode": any(side.overhang for side in windows),
    }


def _fitted(windows: Windows, top: Tensor, fill: float) -> Tensor:
    """Adds the empty windows that Torch drops, and drops those that lie in padding that it was not told of."""
    rows, columns = (count - size for count, size in zip(windows.shape, top.shape[2:]))
    return F.pad(top, (0, columns, 0, rows), value=fill) if rows or columns else top


def _max_pool(windows: Windows, bottom: Tensor, with_mask: bool) -> list[Tensor]:
    lowest = _lowest(bottom)
    padded, options = _arguments(windows, _Eligible.apply(bottom), lowest)
    if not with_mask:
        return [_fitted(windows, F.max_pool2d(padded, **options), lowest)]
    top, indices = F.max_pool2d(padded, **options, return_indices=True)
    (height, width), (padded_height, padded_width) = bottom.shape[2:], padded.shape[2:]
    rows = indices // padded_width - (padded_height - height) // 2
    columns = indices % padded_width - (padded_width - width) // 2
    mask = torch.where(top > lowest, rows * width + columns, -1).to(top.dtype)
    return [_fitted(windows, top, lowest), _fitted(windows, mask, -1)]


def _average_pool(windows: Windows, bottom: Tensor) -> list[Tensor]:
    if windows.is_global:
        return [bottom.mean((2, 3), keepdim=True)]
    padded, options = _arguments(windows, bottom, 0)
    top = _fitted(windows, F.avg_pool2d(padded, **options, count_include_pad=True), 0)
    if windows.has_empty:  # Its sum of 0 may be divided by 0.
        areas = windows.rows.extents[:, None] * windows.columns.extents
        top = top.masked_fill(torch.as_tensor(areas == 0, device=top.device), math.nan)
    return [top]


def pooled(method: str, windows: Windows, bottom: Tensor, with_mask: bool = False) -> list[Tensor]:
    return _max_pool(windows, bottom, with_mask) if method == "MAX" else _average_pool(windows, bottom)


def run(layer: Pooling, bottom: Tensor) -> list[Tensor]:
    return pooled(layer.method, layer.windows, bottom, layer.has_mask)
