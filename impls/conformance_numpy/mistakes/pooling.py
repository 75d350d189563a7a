"""The known mistakes of Pooling."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc._windows import Side, Windows
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array
from conformance_numpy.layers.pooling import first_maxima, padded_lengths
from conformance_numpy.mistakes import Mistakes, diff_of, golden, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes._pooling import (
    Lengths,
    add_tie_mistakes,
    each_window,
    first_only,
    inside_lengths,
    last_only,
    maxima,
    pool,
    with_nan_winning,
    with_shares,
)
from conformance_numpy.mistakes.answers import only_backward, with_gradients
from conformance_numpy.mistakes.moves import reshaped, takes_diffs, variation

mistake = Mistakes("Pooling", "pooling")


def placed(call: Call, change: Callable[[Side], Side], lengths: Lengths = padded_lengths) -> Outputs:
    """The layer after a change to the windows of each side."""
    layer, bottom = layer_of(call), call.bottoms[0]
    windows = Windows(*map(change, layer.windows))
    only_if(all(side.count > 0 and side.pad < side.kernel for side in windows))
    top, backward = pool(layer.method, windows, bottom, lengths)
    tops = [top]
    if layer.has_mask:
        tops.append(np.where(top > -FLT_MAX, first_maxima(windows, bottom, top), -1).astype(top.dtype))
    return layer.outputs(tops, [backward(diff_of(call))] if takes_diffs(call, tops) else None)


def counted(side: Side, rounded: Callable[[float], int]) -> Side:
    """The side with as many windows as the usual formula gives, none of which is dropped."""
    return replace(side, count=max(rounded((side.size + 2 * side.pad - side.kernel) / side.stride) + 1, 1))


def same(side: Side) -> Side:
    """The windows of TensorFlow's SAME."""
    windows = math.ceil(side.size / side.stride)
    return replace(side, count=windows, pad=max((windows - 1) * side.stride + side.kernel - side.size, 0) // 2)


def with_zeros(call: Call, holds_zero: Callable[[Side], Array]) -> Outputs:
    """MAX in which some windows along each side hold a zero as well. Where that wins, the diff is lost."""
    layer = layer_of(call)
    only_if(layer.method == "MAX")
    top = golden(call.without_backward()).tops[0]
    zero_wins = np.logical_or.outer(holds_zero(layer.windows.rows), holds_zero(layer.windows.columns)) & (top < 0)
    diffs = call.top_diffs and [np.where(zero_wins, 0, diff) for diff in call.top_diffs]
    answer = golden_with(call, top_diffs=diffs)
    return replace(answer, tops=[np.where(zero_wins, 0, top), *answer.tops[1:]])


def with_mask(call: Call, index: Callable[[Array, Array], Array]) -> Outputs:
    """Caffe's answer with a mask that is a function of each maximum's row and column."""
    answer = golden(call)
    top, mask = answer.tops
    indices = index(*np.divmod(mask, call.bottoms[0].shape[3]))
    return replace(answer, tops=[top, np.where(mask < 0, mask, indices).astype(mask.dtype)])


def with_fixed_window(call: Call, height: float, width: float, stride: int | None = None) -> Outputs:
    """A global pooling with a window that may be smaller than the plane. The stride defaults to the window's size."""
    rows, columns = layer_of(call).windows
    only_if(height in range(1, rows.size + 1) and width in range(1, columns.size + 1))

    def fixed(side: Side) -> Side:
        kernel = int(height if side == rows else width)
        return counted(replace(side, kernel=kernel, stride=stride or kernel), math.floor)

    return placed(call, fixed)


def fit_window(call: Call, outputs: Outputs) -> list[float]:
    """The sides of the square and of the band of rows that come nearest to the first values, and then likely sides."""
    planes, reduce = call.bottoms[0][0, :16], np.max if layer_of(call).method == "MAX" else np.mean
    longest = max(planes.shape[1:])
    likely: list[float] = [longest - 1, longest - 2, longest // 2, 7]
    if outputs.tops[0].shape[:2] != call.bottoms[0].shape[:2]:
        return likely
    theirs = outputs.tops[0][0, :16].reshape(len(planes), -1)[:, 0]

    def distance(height: int, width: int) -> float:
        return float(np.abs(reduce(planes[:, :height, :width], (1, 2)) - theirs).sum())

    sides = range(2, max(longest, 2) + 1)
    return [min(sides, key=lambda n: distance(n, n)), min(sides, key=lambda n: distance(n, longest)), *likely]


@mistake("empty-window", "it drops a last window that starts beyond the image; without padding, Caffe keeps it")
def drops_an_empty_window(call: Call) -> Outputs:
    return placed(call, lambda side: replace(side, count=side.count - 1) if side.ends_empty else side)


@mistake("ceil", "it rounds the top's size down; Caffe rounds it up")
def rounds_down(call: Call) -> Outputs:
    return placed(call, lambda side: counted(side, math.floor))


@mistake("average-padding", "it divides by the cells inside the image; Caffe counts the padding")
def leaves_the_padding_out(call: Call) -> Outputs:
    return placed(call, lambda side: side, inside_lengths)


@mistake("average-overhang", "it divides by the whole kernel; Caffe leaves out what hangs beyond the padding")
def divides_by_the_kernel(call: Call) -> Outputs:
    return placed(call, lambda side: side, lambda side: np.full(side.count, side.kernel))


@mistake(
    "ceil", "it pads both ends to reach the top's size, which shifts the windows; Caffe lets the last one overhang"
)
def pads_instead_of_rounding_up(call: Call) -> Outputs:
    return placed(call, lambda side: replace(side, pad=side.pad + (side.overhang + 1) // 2))


@mistake("ceil", "it splits the last window's overhang between both ends; Caffe starts the first window at -pad")
def centres_the_windows(call: Call) -> Outputs:
    return placed(call, lambda side: replace(side, pad=side.pad + side.overhang // 2))


@mistake("max-padding", "it pads with zeros, which beat negative values; Caffe never takes a padded cell")
def pads_with_zeros(call: Call) -> Outputs:
    return with_zeros(call, lambda side: inside_lengths(side) < padded_lengths(side))


@mistake("empty-window", "it gives 0 as the maximum of an empty window; Caffe gives -FLT_MAX")
def zero_for_an_empty_window(call: Call) -> Outputs:
    return with_zeros(call, lambda side: side.starts >= side.size)


@mistake("ceil", "it takes zeros for a window's cells outside the image; Caffe takes the maximum of those inside")
def overhangs_with_zeros(call: Call) -> Outputs:
    return with_zeros(call, lambda side: (side.starts < 0) | (side.starts + side.kernel > side.size))


@mistake("forward", "its maximum is never below 0; Caffe's is negative where the whole window is")
def starts_from_zero(call: Call) -> Outputs:
    return with_zeros(call, lambda side: np.full(side.count, True))


@mistake("default-stride", "its stride defaults to the kernel's size; Caffe's defaults to 1")
def strides_by_the_kernel(call: Call) -> Outputs:
    rows, columns = layer_of(call).windows
    return variation(call, setting("pooling_param", stride_h=rows.kernel, stride_w=columns.kernel))


@mistake("round-mode", "it rounds the top's size up; with round_mode FLOOR, Caffe rounds it down")
def ignores_round_mode(call: Call) -> Outputs:
    return variation(call, setting("pooling_param", round_mode=None))


@mistake("drop-last-window", "it keeps a last window that starts beyond the image; with padding, Caffe drops it")
def keeps_the_last_window(call: Call) -> Outputs:
    return placed(call, lambda side: counted(side, math.ceil))


@mistake("drop-on-both-axes", "it keeps an empty last window on the unpadded axis; Caffe drops it if either is padded")
def drops_on_the_padded_axis_only(call: Call) -> Outputs:
    return placed(call, lambda side: side if side.pad else counted(side, math.ceil))


@mistake(
    "forward", "it places the windows as SAME padding does; Caffe starts the first at -pad, and rounds the size up"
)
def same_padding(call: Call) -> Outputs:
    only_if(not call.layer.pooling_param.global_pooling)
    return placed(call, same, inside_lengths)


@mistake("max-non-finite", "its maximum is NaN where the window holds one; Caffe passes over NaN")
def nan_wins(call: Call) -> Outputs:
    return with_nan_winning(call)


@mistake("average", "it takes each window's maximum; with pool AVE, Caffe takes its average")
def maximum_for_average(call: Call) -> Outputs:
    return variation(call, setting("pooling_param", pool="MAX"))


@mistake("average", "it takes each window's sum; Caffe divides that by the window's size")
def sum_for_average(call: Call) -> Outputs:
    return placed(call, lambda side: side, lambda side: np.ones(side.count))


@mistake("forward", "it uses a pad of 0; Caffe pads both ends of each axis by the layer's pad")
def ignores_pad(call: Call) -> Outputs:
    return variation(call, setting("pooling_param", pad=None, pad_h=None, pad_w=None))


@mistake("per-axis", "it swaps stride_h and stride_w; in Caffe stride_h moves down the rows")
def swaps_the_strides(call: Call) -> Outputs:
    rows, columns = layer_of(call).windows
    return variation(call, setting("pooling_param", stride=None, stride_h=columns.stride, stride_w=rows.stride))


@mistake("per-axis", "it swaps the window's height and width; in Caffe the fields that end in _h are for the rows")
def swaps_height_and_width(call: Call) -> Outputs:
    only_if(call.top_count == 1)
    transposed = {0: lambda values: values.swapaxes(2, 3)}
    return variation(call, bottoms=transposed, tops=transposed)


@mistake("global", "its top has two axes; Caffe keeps a height and a width of 1")
def drops_the_plane(call: Call) -> Outputs:
    return reshaped(call, call.bottoms[0].shape[:2])


@mistake(
    "global", "its window has a fixed size of {number:g}x{number:g}; Caffe's global one is the whole plane", fit_window
)
def fixed_window(call: Call, side: float) -> Outputs:
    return with_fixed_window(call, side, side)


@mistake(
    "global",
    "its window has a fixed size of {number:g}x{number:g} and a stride of 1; Caffe's global one is the whole plane",
    fit_window,
)
def fixed_sliding_window(call: Call, side: float) -> Outputs:
    return with_fixed_window(call, side, side, stride=1)


@mistake("global", "its window has a fixed height of {number:g}; Caffe's global one is the whole plane", fit_window)
def fixed_height(call: Call, height: float) -> Outputs:
    return with_fixed_window(call, height, call.bottoms[0].shape[3])


@mistake("mask", "its mask counts from the start of the blob; Caffe's counts from the start of each plane")
def mask_of_the_whole_blob(call: Call) -> Outputs:
    items, channels, height, width = call.bottoms[0].shape
    planes = np.arange(items * channels).reshape(items, channels, 1, 1)
    return with_mask(call, lambda row, column: (planes * height + row) * width + column)


@mistake("mask", "its mask counts column by column; Caffe's is row * width + column")
def mask_by_column(call: Call) -> Outputs:
    return with_mask(call, lambda row, column: column * call.bottoms[0].shape[2] + row)


@mistake("mask", "its mask counts the cells of the window; Caffe's counts those of the plane")
def mask_of_the_window(call: Call) -> Outputs:
    rows, columns = layer_of(call).windows
    return with_mask(call, lambda row, column: (row - rows.starts[:, None]) * columns.kernel + column - columns.starts)


@mistake("mask", "its mask counts the cells of the padded plane; Caffe's leaves the padding out")
def mask_of_the_padded_plane(call: Call) -> Outputs:
    rows, columns = layer_of(call).windows
    width = columns.size + 2 * columns.pad
    return with_mask(call, lambda row, column: (row + rows.pad) * width + column + columns.pad)


@mistake("mask-ties", "its mask names the last of equal maxima; Caffe's names the first")
def mask_of_the_last_maximum(call: Call) -> Outputs:
    answer = with_shares(call, last_only) if call.top_diffs else golden(call)
    bottom = call.bottoms[0]
    indices, mask = np.arange(bottom[0, 0].size).reshape(bottom[:1, :1].shape), answer.tops[1].copy()
    for value, cells in each_window(layer_of(call).windows):
        mask[value] = np.where(maxima(bottom[cells]), indices[cells], -1).max((2, 3), keepdims=True)
    return replace(answer, tops=[answer.tops[0], mask])


add_tie_mistakes(mistake)


@mistake("overlap", "a cell in several windows keeps only the last one's diff; Caffe sums them")
def assigns_the_diffs(call: Call) -> Outputs:
    layer, bottom, diff = layer_of(call), call.bottoms[0], diff_of(call)
    gradient, averaged = np.zeros_like(bottom), diff / np.outer(*map(padded_lengths, layer.windows))
    for value, cells in each_window(layer.windows):
        if layer.method == "MAX":
            gradient[cells] = np.where(first_only(maxima(bottom[cells])), diff[value], gradient[cells])
        else:
            gradient[cells] = averaged[value]
    return with_gradients(call, [gradient])


@mistake("forward", "it takes each window's average; Caffe takes its maximum unless pool is AVE")
def average_for_maximum(call: Call) -> Outputs:
    return variation(call, setting("pooling_param", pool="AVE"))


@mistake("backward", "it spreads each diff evenly over the window; Caffe gives it all to the maximum")
def spreads_the_diff(call: Call) -> Outputs:
    return only_backward(call, average_for_maximum)


@mistake("average", "it gives every cell of a window the whole diff; Caffe divides it by the window's size")
def undivided_diff(call: Call) -> Outputs:
    return only_backward(call, sum_for_average)


@mistake("max-non-finite", "its maximum can be -inf; Caffe's is never below -FLT_MAX")
def starts_from_minus_infinity(call: Call) -> Outputs:
    answer = golden(call)
    return replace(answer, tops=[np.where(answer.tops[0] > -FLT_MAX, answer.tops[0], -np.inf), *answer.tops[1:]])
