"""Pooling takes the maximum or the average of each window of each plane.

    MAX   y = max(window)             dx = dy at the window's first maximum in row-major order
    AVE   y = sum(window) / divisor   dx = dy / divisor at every cell of the window

Where windows overlap, their gradients add up. Window i starts at the cell `i * stride - pad`. The number of windows is
rounded up, so the last one may overhang the padding, or even hold no cell at all.

MAX starts from -FLT_MAX at the index -1, and takes a value only if it is greater. So the padding, NaN and -inf never
win, and a window that holds nothing else keeps that start. The optional second top, the mask, holds each winner's index
`row * width + column`, and its diff is not read.

AVE's divisor counts the cells of the padding, but not those of the overhang beyond it.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from conformance.layers.bvlc._windows import Side, Windows
from conformance.layers.bvlc.pooling import Pooling
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass

Pooled = tuple[Array, Callable[[Array], Array]]  # The top, and the function from its diff to the bottom's.


def window_cells(side: Side) -> Array:
    """The cells of each window along one side. A window with fewer than the others repeats its last one."""
    first = np.maximum(side.starts, 0)
    last = np.minimum(side.starts + side.kernel, side.size) - 1
    return np.minimum(first[:, None] + np.arange(min(side.kernel, side.size)), last[:, None])


def maxima_along(side: Side, values: Array) -> Array:
    """The maximum of each window along one side. fmax passes over NaN."""
    candidates = (values.take(cells, side.axis) for cells in window_cells(side).T)
    maxima = np.fmax(reduce(np.fmax, candidates), -FLT_MAX)
    if side.ends_empty:
        maxima.swapaxes(0, side.axis)[-1] = -FLT_MAX
    return maxima


def first_maxima(windows: Windows, bottom: Array, top: Array) -> Array:
    """The index in its plane of the first cell of each window that equals the window's maximum."""
    rows, columns = windows
    planes = bottom.reshape(*bottom.shape[:2], -1)
    cell_columns = window_cells(columns)
    winners = np.empty(top.shape, np.intp)
    for i, cell_rows in enumerate(window_cells(rows)):
        # For each window in row i of the top, the indices of its cells in row-major order.
        cells = (cell_rows[:, None] * columns.size + cell_columns[:, None, :]).reshape(columns.count, -1)
        is_maximum = planes.take(cells, axis=2) == top[:, :, i, :, None]
        winners[:, :, i] = cells[np.arange(columns.count), is_maximum.argmax(axis=3)]
    return winners


def max_pool(windows: Windows, bottom: Array) -> Pooled:
    top = maxima_along(windows.columns, maxima_along(windows.rows, bottom))

    def backward(diff: Array) -> Array:
        plane_starts = np.arange(0, bottom.size, bottom[0, 0].size).reshape(*bottom.shape[:2], 1, 1)
        winners = plane_starts + first_maxima(windows, bottom, top)
        gradient = np.zeros(bottom.size, diff.dtype)
        np.add.at(gradient, winners.ravel(), diff.ravel())
        return gradient.reshape(bottom.shape)

    return top, backward


def padded_lengths(side: Side) -> Array:
    """The length of each window along one side, up to the end of the padding."""
    return np.minimum(side.starts + side.kernel, side.size + side.pad) - side.starts


def average_pool(windows: Windows, bottom: Array) -> Pooled:
    """A window's sum is taken over its rows, and then over its columns. Those two axes are moved to the front."""
    rows, columns = windows
    divisors = np.outer(padded_lengths(rows), padded_lengths(columns)).astype(bottom.dtype)
    cells = bottom.transpose(2, 3, 0, 1).copy()
    strips = np.stack([cells[span].sum(axis=0) for span in rows.spans], axis=1)  # (cell column, window row, ...)
    sums = np.stack([strips[span].sum(axis=0) for span in columns.spans], axis=1)  # (window row, window column, ...)
    top = np.ascontiguousarray(sums.transpose(2, 3, 0, 1)) / divisors

    def backward(diff: Array) -> Array:
        sums_diff = (diff / divisors).transpose(2, 3, 0, 1).copy()
        strips_diff, cells_diff = np.zeros_like(strips), np.zeros_like(cells)
        for j, span in enumerate(columns.spans):
            strips_diff[span] += sums_diff[:, j]
        for i, span in enumerate(rows.spans):
            cells_diff[span] += strips_diff[:, i]
        return cells_diff.transpose(2, 3, 0, 1).copy()

    return top, backward


def global_average_pool(bottom: Array) -> Pooled:
    area = bottom.shape[2] * bottom.shape[3]
    top = np.einsum("nchw->nc", bottom)[:, :, None, None] / area
    return top, lambda diff: np.broadcast_to(diff / area, bottom.shape).copy()


def pool(method: str, windows: Windows, bottom: Array) -> Pooled:
    if method == "MAX":
        return max_pool(windows, bottom)
    return global_average_pool(bottom) if windows.is_global else average_pool(windows, bottom)


def run(layer: Pooling, bottom: Array) -> Pass:
    top, backward = pool(layer.method, layer.windows, bottom)
    tops = [top]
    if layer.has_mask:
        mask = np.where(top > -FLT_MAX, first_maxima(layer.windows, bottom, top), -1)
        tops.append(mask.astype(top.dtype))
    return tops, lambda diff, *unread: [backward(diff)]
