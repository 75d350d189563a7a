"""What the mistakes of Pooling and SPP share: other divisors, and other ways to share out a maximum's diff."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc._windows import Side, Windows
from conformance.schema.blobs import Array
from conformance_numpy.layers.pooling import Pooled, average_pool, max_pool, padded_lengths
from conformance_numpy.mistakes import Mistakes, diff_of, golden_with, layer_of, only_if
from conformance_numpy.mistakes.answers import with_gradients

Lengths = Callable[[Side], Array]  # What each window along a side counts for in the divisor of AVE.


def inside_lengths(side: Side) -> Array:
    """The cells of the image in each window. An empty window keeps Caffe's length."""
    lengths = np.minimum(side.starts + side.kernel, side.size) - np.maximum(side.starts, 0)
    return np.where(lengths > 0, lengths, padded_lengths(side))


def pool(method: str, windows: Windows, bottom: Array, lengths: Lengths = padded_lengths) -> Pooled:
    """The golden's pooling, in which AVE divides by the product of other lengths."""
    if method == "MAX":
        return max_pool(windows, bottom)
    ratios = [
        np.where(lengths(side) == padded_lengths(side), 1, padded_lengths(side) / lengths(side)) for side in windows
    ]
    factors = np.outer(ratios[0], ratios[1]).astype(bottom.dtype)
    top, backward = average_pool(windows, bottom)
    return top * factors, lambda diff: backward(diff * factors)


def each_window(windows: Windows) -> Iterator[tuple[Any, Any]]:
    """For each window that is not empty, the index of its value in the top and that of its cells in the bottom."""
    for (i, rows), (j, columns) in product(enumerate(windows.rows.spans), enumerate(windows.columns.spans)):
        if rows.start < windows.rows.size and columns.start < windows.columns.size:
            yield np.s_[:, :, i : i + 1, j : j + 1], np.s_[:, :, rows, columns]


def first_only(tied: Array) -> Array:
    """Of the marked cells of each plane's window, the first in row-major order."""
    return tied & (tied.reshape(*tied.shape[:2], -1).cumsum(2) == 1).reshape(tied.shape)


def last_only(tied: Array) -> Array:
    return np.flip(first_only(np.flip(tied, (2, 3))), (2, 3))


def maxima(window: Array) -> Array:
    """Which cells of each plane's window hold its maximum."""
    return np.asarray(window == np.fmax.reduce(window, (2, 3), keepdims=True))


def with_shares(call: Call, shares: Callable[[Array], Array]) -> Outputs:
    """MAX, in which `shares` turns the marks of a window's maxima into each cell's share of the diff."""
    layer, bottom = layer_of(call), call.bottoms[0]
    gradient = np.zeros_like(bottom)
    for windows, diff in zip(layer.levels, layer.by_level(diff_of(call))):
        for value, cells in each_window(windows):
            tied = maxima(bottom[cells])
            gradient[cells] += np.where(tied, shares(tied) * diff[value], 0)
    return with_gradients(call, [gradient])


def add_tie_mistakes(mistake: Mistakes) -> None:
    @mistake("ties", "it gives the diff to the last of equal maxima; Caffe gives it to the first")
    def last_maximum_wins(call: Call) -> Outputs:
        return with_shares(call, last_only)

    @mistake("ties", "it divides the diff among equal maxima; Caffe gives it all to the first")
    def divides_among_ties(call: Call) -> Outputs:
        return with_shares(call, lambda tied: tied / tied.sum((2, 3), keepdims=True))

    @mistake("ties", "it gives the whole diff to each of equal maxima; Caffe gives it only to the first")
    def repeats_for_ties(call: Call) -> Outputs:
        return with_shares(call, lambda tied: tied)

    @mistake("ties", "it gives the diff to the first of equal maxima column by column; Caffe goes row by row")
    def ties_by_column(call: Call) -> Outputs:
        return with_shares(call, lambda tied: first_only(tied.swapaxes(2, 3)).swapaxes(2, 3))


def with_nan_winning(call: Call) -> Outputs:
    """MAX in which a window that holds NaN gives NaN, and sends its diff there."""
    is_nan = np.isnan(call.bottoms[0])
    only_if(layer_of(call).method == "MAX")
    answer = golden_with(call, bottoms=[np.where(is_nan, np.inf, call.bottoms[0])])
    holds_nan = golden_with(call, bottoms=[is_nan.astype(np.float32)], top_diffs=None).tops[0] == 1
    return replace(answer, tops=[np.where(holds_nan, np.nan, answer.tops[0]), *answer.tops[1:]])
