import math
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.pooling import Pooling
from conformance_torch.checks import check_axis_count, check_word
from conformance_torch.dtypes import FLT_MAX
from conformance_torch.gradients import straight_through

Pair = int | tuple[int, int]


class _Side(NamedTuple):
    """The windows along the rows or the columns. The first starts at `-pad`."""

    size: int
    kernel: int
    stride: int
    pad: int
    windows: int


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
    check_axis_count("bottom", bottom, 4, 4)
    check_word("pool", pool, ("MAX", "AVE"))
    check_word("round_mode", round_mode, ("CEIL", "FLOOR"))
    if return_mask and pool != "MAX":
        raise Rejected("only MAX has a mask")
    _, _, height, width = bottom.shape
    strides, pads = _pair(stride), _pair(pad)
    if global_pooling:
        if kernel_size is not None or strides != (1, 1) or pads != (0, 0):
            raise Rejected("global pooling takes no kernel_size, stride or pad")
        kernel_size = (height, width)
    elif kernel_size is None:
        raise Rejected("give kernel_size or global_pooling")
    kernels, is_padded = _pair(kernel_size), pads != (0, 0)
    rows = _side(height, kernels[0], strides[0], pads[0], round_mode, is_padded)
    columns = _side(width, kernels[1], strides[1], pads[1], round_mode, is_padded)
    if pool == "AVE":
        return _average_pool(bottom, rows, columns)
    return _max_pool(bottom, rows, columns, return_mask)


def _pair(sizes: Pair) -> tuple[int, int]:
    height, width = (sizes, sizes) if isinstance(sizes, (int, torch.SymInt)) else sizes
    return height, width


def _side(size: int, kernel: int, stride: int, pad: int, round_mode: str, is_padded: bool) -> _Side:
    """Counts the windows. If either side is padded, Caffe drops a last window that starts beyond the bottom."""
    if stride < 1 or not 0 <= pad < kernel:
        raise Rejected(f"the stride, {stride}, must be positive, and the pad, {pad}, smaller than the kernel, {kernel}")
    span = size + 2 * pad - kernel
    windows = span // stride + 1 if round_mode == "FLOOR" else (span + stride - 1) // stride + 1
    if is_padded and (windows - 1) * stride >= size + pad:
        windows -= 1
    if windows < 1:
        raise Rejected(f"a kernel of {kernel} leaves no window on a side of {size}")
    return _Side(size, kernel, stride, pad, windows)


def _overhangs(side: _Side) -> bool:
    """Whether the last window reaches beyond the padding."""
    return (side.windows - 1) * side.stride + side.kernel > side.size + 2 * side.pad


def _for_torch(bottom: Tensor, rows: _Side, columns: _Side, fill: float) -> tuple[Tensor, dict[str, Any]]:
    """The input and the options for Torch's pooling, which itself pads by at most half a kernel."""
    padding = (rows.pad, columns.pad)
    if 2 * rows.pad > rows.kernel or 2 * columns.pad > columns.kernel:
        bottom, padding = F.pad(bottom, (columns.pad, columns.pad, rows.pad, rows.pad), value=fill), (0, 0)
    ceil_mode = False
    if _overhangs(rows) or _overhangs(columns):  # With free sizes these are symbols, and Torch wants a plain bool.
        ceil_mode = True
    kernel, stride = (rows.kernel, columns.kernel), (rows.stride, columns.stride)
    return bottom, {"kernel_size": kernel, "stride": stride, "padding": padding, "ceil_mode": ceil_mode}


def _fitted(top: Tensor, rows: _Side, columns: _Side, fill: float) -> Tensor:
    """Adds the empty windows that Torch drops, and drops those that lie in padding that it was not told of."""
    _, _, height, width = top.shape
    if height == rows.windows and width == columns.windows:
        return top
    return F.pad(top, (0, columns.windows - width, 0, rows.windows - height), value=fill)


def _max_pool(bottom: Tensor, rows: _Side, columns: _Side, return_mask: bool) -> Any:
    # NaN and -inf become the value that every maximum starts from, so that they never win.
    lowest = max(-FLT_MAX, torch.finfo(bottom.dtype).min)
    eligible = straight_through(lambda x: x.nan_to_num(lowest, math.inf, lowest), bottom)
    padded, options = _for_torch(eligible, rows, columns, lowest)
    if not return_mask:
        return _fitted(F.max_pool2d(padded, **options), rows, columns, lowest)
    top, indices = F.max_pool2d(padded, **options, return_indices=True)
    if padded is not eligible:
        padded_width = padded.shape[3]
        indices = (indices // padded_width - rows.pad) * columns.size + indices % padded_width - columns.pad
    mask = torch.where(top > lowest, indices, -1).to(top.dtype)
    return _fitted(top, rows, columns, lowest), _fitted(mask, rows, columns, -1)


def _average_pool(bottom: Tensor, rows: _Side, columns: _Side) -> Tensor:
    if rows.kernel == rows.size and columns.kernel == columns.size and rows.pad == 0 and columns.pad == 0:
        return bottom.mean((2, 3), keepdim=True)
    padded, options = _for_torch(bottom, rows, columns, 0)
    top = _fitted(F.avg_pool2d(padded, **options, count_include_pad=True), rows, columns, 0)
    # A window that starts just past the end has a length of 0, by which Caffe divides its sum of 0.
    if (rows.windows - 1) * rows.stride == rows.size + 2 * rows.pad:
        top = F.pad(top.narrow(2, 0, rows.windows - 1), (0, 0, 0, 1), value=math.nan)
    if (columns.windows - 1) * columns.stride == columns.size + 2 * columns.pad:
        top = F.pad(top.narrow(3, 0, columns.windows - 1), (0, 1), value=math.nan)
    return top


def run(layer: Pooling, bottom: Tensor) -> list[Tensor]:
    rows, columns = layer.windows.rows, layer.windows.columns
    is_global = layer.layer.pooling_param.global_pooling
    tops = pooling(
        bottom,
        kernel_size=None if is_global else (rows.kernel, columns.kernel),
        stride=(rows.stride, columns.stride),
        pad=(rows.pad, columns.pad),
        pool=layer.method,
        global_pooling=is_global,
        round_mode="FLOOR" if layer.floors else "CEIL",
        return_mask=layer.has_mask,
    )
    return list(tops) if layer.has_mask else [tops]
