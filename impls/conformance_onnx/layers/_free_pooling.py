"""Pooling that is Caffe's at every height and width."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.layers.bvlc._windows import Side
from conformance.layers.bvlc.pooling import Pooling
from conformance_onnx.graph import Graph, Value


class FreeSide(NamedTuple):
    """The windows along a side whose size is known only when the graph runs. The padding lies before 0."""

    size: Value
    kernel: Value | int
    pad: Value | int
    starts: Value


def keeps_empty_windows(layer: Pooling) -> bool:
    """Whether, at some size, the last window lies wholly outside. Caffe drops it only if there is a pad."""
    sides = list(layer.windows)
    return not layer.floors and not any(side.pad for side in sides) and any(s.stride > s.kernel for s in sides)


def _end_pad(layer: Pooling, side: Side) -> int:
    """The padding at the end with which rounding down counts Caffe's windows, whatever the size.

    A stride less one rounds up. A kernel less one lets no window start beyond the input.
    """
    if layer.floors:
        return side.pad
    rounding_up = side.pad + side.stride - 1
    return rounding_up if keeps_empty_windows(layer) else min(rounding_up, side.kernel - 1)


def free_operator(g: Graph, layer: Pooling, bottom: Value) -> Value:
    """The ordinary operators, for windows that are never empty."""
    sides = list(layer.windows)
    begins, ends = [side.pad for side in sides], [_end_pad(layer, side) for side in sides]
    options = {"kernel_shape": [side.kernel for side in sides], "strides": [side.stride for side in sides]}
    if layer.method == "MAX":
        return g.MaxPool(bottom, pads=begins + ends, **options)
    if begins == ends or not any(begins):
        return g.AveragePool(bottom, pads=begins + ends, count_include_pad=int(any(begins)), **options)
    # Caffe counts its padding but not what overhangs that, so the padding becomes a part of the input.
    overhangs = [end - begin for begin, end in zip(begins, ends)]
    return g.AveragePool(g.Pad(bottom, [0, 0, *begins] * 2), pads=[0, 0, *overhangs], count_include_pad=0, **options)


def free_sides(g: Graph, layer: Pooling, bottom: Value) -> list[FreeSide]:
    sides = []
    for axis, side in enumerate(layer.windows, 2):
        size = bottom.size(axis)
        if layer.layer.pooling_param.global_pooling:
            sides.append(FreeSide(size, size, 0, g.constant([0])))
        else:
            starts = g.Range(-side.pad, size + (_end_pad(layer, side) - side.kernel + 1), side.stride)
            sides.append(FreeSide(size, side.kernel, side.pad, starts))
    return sides


def free_bins(g: Graph, bottom: Value, bins: int) -> list[FreeSide]:
    """The windows of one level of a pyramid."""
    sides = []
    for size in map(bottom.size, (2, 3)):
        kernel = (size + (bins - 1)) / bins
        pad = (kernel * bins - size + 1) / 2
        sides.append(FreeSide(size, kernel, pad, np.arange(bins, dtype=np.int64) * kernel - pad))
    return sides


def free_offsets(g: Graph, side: FreeSide, step: Value | int, outside: Value) -> Value:
    """(windows, cells): `step` times the position of each cell of each window, or `outside`."""
    cells = side.starts.reshape([-1, 1]) + g.Range(0, side.kernel, 1)
    return g.Where((cells > -1) & (cells < side.size), cells * step, outside)


def free_divisors(g: Graph, sides: Sequence[FreeSide]) -> Value:
    """Each window's area with the padding, but without what overhangs the padding."""
    heights, widths = (g.Min(side.size + side.pad - side.starts, side.kernel).cast() for side in sides)
    return heights.reshape([-1, 1]) * widths
