from collections.abc import Callable

import numpy as np

from conformance.backend import Array
from conformance.layers._windows import Side, Windows
from conformance.layers.pooling import Pooling
from conformance.tolerance import FLT_MAX
from conformance_numpy.layers import Pass

Pooled = tuple[Array, Callable[[Array], Array]]  # A top, and the function from its diff to the bottom's.


def first_matches(side: Side, values: Array, maxima: Array) -> Array:
    """Along one side, the position of the first cell of each window that equals the window's maximum."""
    to_end = np.zeros(maxima.shape, np.min_scalar_type(side.kernel))
    for offset, windows, cells in side.taps():
        matches = (values[cells] == maxima[windows]) * to_end.dtype.type(side.kernel - offset)
        np.maximum(to_end[windows], matches, out=to_end[windows])
    ends = side.starts + side.kernel
    return np.asarray((ends if side.axis == -1 else ends[:, None]) - to_end)


def max_mask(windows: Windows, bottom: Array, top: Array) -> Array:
    """The index in its plane of each window's first maximum in row-major order, or -1 if there is none."""
    row_maxima = windows.columns.fold(bottom, np.fmax, -FLT_MAX)
    rows = np.minimum(first_matches(windows.rows, row_maxima, top), windows.rows.size - 1)
    columns = np.take_along_axis(first_matches(windows.columns, bottom, row_maxima), rows, 2)
    return np.where(top > -FLT_MAX, rows * windows.columns.size + columns, -1)


def max_pool(windows: Windows, bottom: Array) -> Pooled:
    top = windows.fold(bottom, np.fmax, -FLT_MAX)  # Padding and NaN never win.

    def backward(diff: Array) -> Array:
        planes = np.arange(0, bottom.size, bottom[0, 0].size).reshape(*bottom.shape[:2], 1, 1)
        gradient = np.zeros(bottom.size, diff.dtype)
        np.add.at(gradient, (planes + max_mask(windows, bottom, top)).ravel(), diff.ravel())
        return gradient.reshape(bottom.shape)

    return top, backward


def average_pool(windows: Windows, bottom: Array) -> Pooled:
    divisors = windows.divisors
    if windows.is_global:
        sums = np.einsum("nchw->nc", bottom)[..., None, None]
        return sums / divisors, lambda diff: np.broadcast_to(diff / divisors, bottom.shape).copy()
    return windows.fold(bottom) / divisors, lambda diff: windows.spread(diff / divisors)


POOLS = {"MAX": max_pool, "AVE": average_pool}


def run(layer: Pooling, bottom: Array) -> Pass:
    top, backward = POOLS[layer.method](layer.windows, bottom)
    masks = [max_mask(layer.windows, bottom, top).astype(top.dtype)] if layer.has_mask else []
    return [top, *masks], lambda diff, *_: [backward(diff)]
