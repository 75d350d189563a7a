"""Where the windows of a pooling lie, and what Pooling and SPP share."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from conformance.layers.definition import Call, Definition, GpuOnly, Outputs
from conformance.layers.tolerance import FLT_MAX, Rounding
from conformance.schema.blobs import Array


@dataclass(frozen=True)
class Side:
    """`count` windows along one of the last two axes of a blob. The first starts at `-pad`."""

    axis: int
    size: int
    kernel: int
    stride: int
    pad: int
    count: int

    @property
    def overhang(self) -> int:
        """How far the last window reaches beyond the padding."""
        return max((self.count - 1) * self.stride + self.kernel - self.size - 2 * self.pad, 0)

    @property
    def ends_empty(self) -> bool:
        """Whether the last window lies wholly outside the input."""
        return (self.count - 1) * self.stride >= self.size + self.pad

    @property
    def starts(self) -> Array:
        """The first cell of each window, which is negative in the padding."""
        return np.arange(self.count) * self.stride - self.pad

    @property
    def extents(self) -> Array:
        """The length of each window, with padding but without overhang. Zero or negative for an empty one."""
        return np.minimum(self.kernel, self.size + self.pad - self.starts)

    @property
    def spans(self) -> list[slice]:
        """For each window, the cells of the input that it holds."""
        return [slice(max(start, 0), start + self.kernel) for start in self.starts.tolist()]

    @property
    def holders(self) -> list[slice]:
        """For each cell of the input, the windows that hold it."""
        cells = np.arange(self.size)
        firsts = np.searchsorted(self.starts + self.kernel, cells, "right")
        stops = np.searchsorted(self.starts, cells, "right")
        return [slice(first, stop) for first, stop in zip(firsts.tolist(), stops.tolist())]


@dataclass(frozen=True)
class Windows:
    """The windows of one pooling. Iterating gives its two sides."""

    rows: Side
    columns: Side

    def __iter__(self) -> Iterator[Side]:
        return iter((self.rows, self.columns))

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.count, self.columns.count

    @property
    def is_global(self) -> bool:
        """Whether one window covers exactly the whole plane."""
        return all(side.kernel == side.size and not side.pad for side in self)

    @property
    def has_empty(self) -> bool:
        """Whether some window holds no cell of the input."""
        return any(side.ends_empty for side in self)


def total_magnitudes(values: Array, spans: dict[int, list[slice]]) -> Array:
    """The absolute values, added up over each of the spans that are given for some axes.

    Bounds on rounding are made of these: with `{1: [slice(0, 2), slice(1, 3)]}`, [[1, -2, 4]] gives [[3, 6]].
    """
    totals = np.abs(values)
    for axis, along_axis in spans.items():
        rows = np.ascontiguousarray(totals.swapaxes(0, axis))
        totals = np.stack([rows[span].sum(0) for span in along_axis]).swapaxes(0, axis)
    return totals


def _in_each_window(windows: Windows, values: Array) -> Array:
    """The total magnitude of the bottom's values in each window."""
    return total_magnitudes(values, {side.axis: side.spans for side in windows})


def _on_each_cell(windows: Windows, values: Array) -> Array:
    """For each cell of the bottom, the total magnitude of the top's values whose windows hold it."""
    return total_magnitudes(values, {side.axis: side.holders for side in windows})


class Pooler(Definition):
    """A layer that pools its bottom with one set of windows, or with several."""

    method: str
    levels: list[Windows]

    def plane(self) -> tuple[int, ...]:
        """The height and the width of the bottom, which is rejected unless it has four axes."""
        self.require(len(self.shapes[0]) == 4, "four-axes", f"the bottom must have four axes, not {self.shapes[0]}")
        return self.shapes[0][2:]

    def place_windows(self, kernels: list[int], strides: list[int], pads: list[int], floor: bool = False) -> Windows:
        """Count the windows as Caffe does, rounding up unless `floor` is set.

        If either side is padded, both drop a last window that starts beyond the input.
        """
        sides = []
        for axis, size, kernel, stride, pad in zip((-2, -1), self.plane(), kernels, strides, pads):
            self.require(pad < kernel, "pad-limit", f"a pad of {pad} is not smaller than the kernel, {kernel}")
            steps = np.float32(size + 2 * pad - kernel) / np.float32(stride)
            count = (math.floor(steps) if floor else math.ceil(steps)) + 1
            if any(pads) and (count - 1) * stride >= size + pad:
                count -= 1
            self.require(count > 0, "no-window", f"a kernel of {kernel} leaves no window on a side of {size}")
            sides.append(Side(axis, size, kernel, stride, pad, count))
        return Windows(*sides)

    def refuse_stochastic(self) -> None:
        if self.method == "STOCHASTIC":
            raise GpuOnly("STOCHASTIC pooling exists only on a GPU, and is random there in the phase TRAIN")

    def gradient_is_defined(self, call: Call) -> bool:
        """A window in which no value exceeds -FLT_MAX keeps the index -1, and backward writes there."""
        if self.method != "MAX":
            return True
        eligible = call.bottoms[0] > -FLT_MAX
        if eligible.all():
            return not any(windows.has_empty for windows in self.levels)
        return all(_in_each_window(windows, eligible).all() for windows in self.levels)

    def has_ties(self, call: Call) -> bool:
        """Whether some plane holds a value twice."""
        cells = np.sort(call.bottoms[0].reshape(-1, math.prod(self.plane())))
        return bool((cells[:, 1:] == cells[:, :-1]).any())

    def has_extremes(self, call: Call) -> bool:
        """Whether the bottom holds NaN, an infinity or the largest float."""
        return not (np.abs(call.bottoms[0]) < FLT_MAX).all()

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """A maximum and its index are exact. A sum may cancel, so its error follows the magnitudes of its terms."""
        if call.top_diffs is not None and output != "tops":
            terms = sum(math.prod(math.ceil(side.kernel / side.stride) for side in each) for each in self.levels)
            diffs = zip(self.levels, self.by_level(call.top_diffs[0]))
            size = sum(_on_each_cell(windows, diff / self._shrinkage(windows)) for windows, diff in diffs)
            return Rounding(16 + terms / 4, size, 16 + math.sqrt(terms))
        if self.method == "MAX":
            return Rounding() if index == 0 else Rounding(steps=0)
        bottom = call.bottoms[0]
        terms = max(math.prod(min(side.kernel, side.size) for side in windows) for windows in self.levels)
        sizes = [_in_each_window(windows, bottom) / self._shrinkage(windows) for windows in self.levels]
        joined = np.hstack([level.reshape(len(bottom), -1) for level in sizes])
        return Rounding(16 + terms / 4, joined.reshape(self.top_shapes[0]), 16 + math.sqrt(terms))

    def _shrinkage(self, windows: Windows) -> Array | float:
        """How many times smaller an error in a window's terms is in the result. AVE shrinks it by the area."""
        if self.method == "MAX":
            return 1.0
        return np.abs(np.outer(windows.rows.extents, windows.columns.extents)).astype(np.float32)

    def by_level(self, top: Array) -> list[Array]:
        """A top or its diff as one (num, channels, rows, columns) array per level."""
        batch, channels = self.shapes[0][:2]
        ends = np.cumsum([channels * math.prod(windows.shape) for windows in self.levels])
        parts = np.split(top.reshape(batch, -1), ends[:-1], 1)
        return [part.reshape(batch, channels, *windows.shape) for part, windows in zip(parts, self.levels)]
