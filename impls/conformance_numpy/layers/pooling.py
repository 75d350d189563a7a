from collections.abc import Callable

import numpy as np

from conformance.layers.bvlc._windows import Windows
from conformance.layers.bvlc.pooling import Pooling
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array
from conformance_numpy.layers import Pass

Pooled = tuple[list[Array], Callable[[Array], Array]]  # The tops, and the function from a top diff to the bottom's.


def first_maxima(windows: Windows, bottom: Array, strips: Array, top: Array) -> Array:
    """The index in its plane of each window's first maximum in row-major order.

    `strips` are the maxima of the windows' columns. A window's cells are ranked from its area down to 1,
    so the first maximum has the highest rank, which is found down each column and then across them.
    """
    rows, columns = windows
    area = rows.kernel * columns.kernel
    rank = np.min_scalar_type(area).type
    in_strip, in_window = np.zeros(strips.shape, rank), np.zeros(top.shape, rank)
    for row, at, cells in rows.taps():
        ranks = (bottom[cells] == strips[at]) * rank(area - row * columns.kernel)
        np.maximum(in_strip[at], ranks, out=in_strip[at])
    for column, at, cells in columns.taps():
        ranks = (strips[cells] == top[at]) * (in_strip[cells] - rank(column))
        np.maximum(in_window[at], ranks, out=in_window[at])
    place = area - in_window
    down = place // columns.kernel
    indices = np.multiply(down, columns.size, dtype=np.intp)
    np.add(indices, place - down * columns.kernel, out=indices, dtype=np.intp)
    indices += rows.starts[:, None] * columns.size + columns.starts
    return np.asarray(indices)


def max_pool(windows: Windows, bottom: Array, with_mask: bool = False) -> Pooled:
    strips = windows.rows.fold(bottom, np.fmax, -FLT_MAX)  # Padding and NaN never win.
    top = windows.columns.fold(strips, np.fmax, -FLT_MAX)

    def backward(diff: Array) -> Array:
        indices = first_maxima(windows, bottom, strips, top)
        indices += np.arange(0, bottom.size, bottom[0, 0].size).reshape(*bottom.shape[:2], 1, 1)
        gradient = np.zeros(bottom.size, diff.dtype)
        np.add.at(gradient, indices.ravel(), diff.ravel())
        return gradient.reshape(bottom.shape)

    if not with_mask:
        return [top], backward
    mask = np.where(top > -FLT_MAX, first_maxima(windows, bottom, strips, top), -1)
    return [top, mask.astype(top.dtype)], backward


def average_pool(windows: Windows, bottom: Array) -> Pooled:
    divisors = windows.divisors
    if windows.is_global:
        sums = np.einsum("nchw->nc", bottom)[..., None, None]
        return [sums / divisors], lambda diff: np.broadcast_to(diff / divisors, bottom.shape).copy()
    return [windows.fold(bottom) / divisors], lambda diff: windows.spread(diff / divisors)


def pool(method: str, windows: Windows, bottom: Array, with_mask: bool = False) -> Pooled:
    return max_pool(windows, bottom, with_mask) if method == "MAX" else average_pool(windows, bottom)


def run(layer: Pooling, bottom: Array) -> Pass:
    tops, backward = pool(layer.method, layer.windows, bottom, layer.has_mask)
    return tops, lambda diff, *_: [backward(diff)]
