"""The known mistakes of SPP."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.layers.bvlc._windows import Side, Windows
from conformance.schema.blobs import Array
from conformance_numpy.layers.pooling import Pooled
from conformance_numpy.mistakes import Mistakes, diff_of, golden_with, layer_of, only_if, setting
from conformance_numpy.mistakes._pooling import add_tie_mistakes, inside_lengths, pool, with_nan_winning
from conformance_numpy.mistakes.moves import reshaped, variation

mistake = Mistakes("SPP", "spp")


def pyramid(call: Call, level: Callable[[Windows], Pooled]) -> Outputs:
    """The layer with another pooling in the place of each level's."""
    layer = layer_of(call)
    tops, backwards = zip(*map(level, layer.levels))
    top = np.hstack([each.reshape(len(each), -1) for each in tops]).reshape(layer.top_shapes[0])
    if call.top_diffs is None:
        return Outputs([top])
    gradients = [backward(diff) for backward, diff in zip(backwards, layer.by_level(call.top_diffs[0]))]
    return layer.outputs([top], [np.sum(gradients, axis=0)])


def adaptive_cells(side: Side) -> Array:
    """The cells of PyTorch's adaptive bins, as (bin, cell). A shorter bin is filled up with -1."""
    bins = np.arange(side.count)[:, None]
    starts, stops = bins * side.size // side.count, np.ceil((bins + 1) * side.size / side.count)
    cells = starts + np.arange(int((stops - starts).max()))
    return np.where(cells < stops, cells, -1)


def adaptive_pool(method: str, windows: Windows, bottom: Array) -> Pooled:
    """The bins are laid side by side, filled up with a value that does not count, and pooled without overlap."""
    cells = {side.axis: adaptive_cells(side) for side in windows}
    index: Any = np.s_[:, :, cells[-2].reshape(-1, 1), cells[-1].ravel()]
    extended = np.pad(bottom, [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=-np.inf if method == "MAX" else 0)
    bins = Windows(*(Side(axis, c.size, c.shape[1], c.shape[1], 0, len(c)) for axis, c in cells.items()))
    top, bins_backward = pool(method, bins, extended[index], lambda side: (cells[side.axis] >= 0).sum(1))

    def backward(diff: Array) -> Array:
        gradient = np.zeros_like(extended)
        np.add.at(gradient, index, bins_backward(diff))
        return gradient[:, :, :-1, :-1]

    return top, backward


def joined(call: Call, join: Callable[[list[Array]], Array]) -> Outputs:
    """The top as `join` makes it of the levels, each of which is (item, channel, bin)."""

    def move(top: Array) -> Array:
        return join([level.reshape(*level.shape[:2], -1) for level in layer_of(call).by_level(top)]).reshape(top.shape)

    return variation(call, tops={0: move})


@mistake("average-padding", "it divides by the cells inside the image; Caffe counts the padding")
def leaves_the_padding_out(call: Call) -> Outputs:
    return pyramid(call, lambda windows: pool("AVE", windows, call.bottoms[0], inside_lengths))


@mistake("bins", "it uses the bins of adaptive pooling; Caffe pads the plane, and uses bins of ceil(size / bins) cells")
def adaptive_bins(call: Call) -> Outputs:
    return pyramid(call, lambda windows: adaptive_pool(layer_of(call).method, windows, call.bottoms[0]))


@mistake("bins", "its bins start every floor(size / bins) cells; Caffe pads the plane, and rounds the stride up")
def stride_rounded_down(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(all(side.size >= side.count for side in layer.levels[-1]))

    def unpadded(side: Side) -> Side:
        return replace(side, stride=side.size // side.count, pad=0)

    return pyramid(call, lambda windows: pool(layer.method, Windows(*map(unpadded, windows)), call.bottoms[0]))


@mistake("order", "it joins the levels within each channel; Caffe flattens each level with all its channels first")
def joins_within_channels(call: Call) -> Outputs:
    return joined(call, lambda levels: np.concatenate(levels, 2))


@mistake("order", "it flattens each level with the channels last; Caffe has the channels before the bins")
def flattens_channels_last(call: Call) -> Outputs:
    return joined(call, lambda levels: np.concatenate(levels, 2).swapaxes(1, 2))


@mistake("forward", "it joins the levels from fine to coarse; Caffe starts with the single bin")
def fine_to_coarse(call: Call) -> Outputs:
    return joined(call, lambda levels: np.hstack([level.reshape(len(level), -1) for level in levels[::-1]]))


@mistake("average", "it takes each bin's maximum; with pool AVE, Caffe takes its average")
def maximum_for_average(call: Call) -> Outputs:
    return variation(call, setting("spp_param", pool="MAX"))


@mistake("one-level", "it flattens a single level; Caffe then keeps a height and a width of 1")
def flattens_one_level(call: Call) -> Outputs:
    return reshaped(call, call.bottoms[0].shape[:2])


add_tie_mistakes(mistake)


@mistake("backward", "its gradient is that of the finest level alone; Caffe sums those of all levels")
def last_level_overwrites(call: Call) -> Outputs:
    diff = diff_of(call).copy()
    diff[:, : diff.shape[1] - layer_of(call).by_level(diff)[-1][0].size] = 0
    return golden_with(call, top_diffs=[diff])


@mistake("non-finite", "its maximum is NaN where the bin holds one; Caffe passes over NaN")
def nan_wins(call: Call) -> Outputs:
    return with_nan_winning(call)
