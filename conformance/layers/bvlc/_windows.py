"""Where the windows of a pooling lie, and what Pooling and SPP share."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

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
        return np.arange(self.count) * self.stride - self.pad

    @property
    def extents(self) -> Array:
        """The length of each window, with padding but without overhang. Zero or negative for an empty one."""
        return np.minimum(self.kernel, self.size + self.pad - self.starts)

    def taps(self) -> Iterator[tuple[int, Any, Any]]:
        """Each offset within the kernel, an index of the windows that have a cell there, and one of those cells."""
        rest = (slice(None),) * (-1 - self.axis)
        for offset in range(min(self.kernel, self.size + self.pad)):
            shift = offset - self.pad
            first, stop = max(-(shift // self.stride), 0), min((self.size - 1 - shift) // self.stride + 1, self.count)
            if first < stop:
                cells = slice(first * self.stride + shift, (stop - 1) * self.stride + shift + 1, self.stride)
                yield offset, (..., slice(first, stop), *rest), (..., cells, *rest)

    def fold(self, values: Array, combine: np.ufunc = np.add, initial: float = 0) -> Array:
        """The cells of each window, combined into one value."""
        result = np.full(self._resized(values, self.count), initial, values.dtype)
        for _, windows, cells in self.taps():
            combine(result[windows], values[cells], out=result[windows])
        return result

    def spread(self, values: Array) -> Array:
        """For each cell, the sum of the values of the windows that hold it."""
        result = np.zeros(self._resized(values, self.size), values.dtype)
        for _, windows, cells in self.taps():
            result[cells] += values[windows]
        return result

    def _resized(self, values: Array, length: int) -> list[int]:
        shape = list(values.shape)
        shape[self.axis] = length
        return shape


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
        return all(side.kernel == side.size and not side.pad for side in self)

    @property
    def has_empty(self) -> bool:
        return any(side.ends_empty for side in self)

    @property
    def divisors(self) -> Array:
        """What AVE divides each window's sum by."""
        return np.outer(self.rows.extents, self.columns.extents).astype(np.float32)

    def fold(self, values: Array, combine: np.ufunc = np.add, initial: float = 0) -> Array:
        return self.columns.fold(self.rows.fold(values, combine, initial), combine, initial)

    def spread(self, values: Array) -> Array:
        return self.rows.spread(self.columns.spread(values))


class Pooler(Definition):
    """A layer that pools its bottom with one set of windows, or with several."""

    method: str
    levels: list[Windows]

    def plane(self) -> tuple[int, ...]:
        self.require(len(self.shapes[0]) == 4, "four-axes", f"the bottom must have four axes, not {self.shapes[0]}")
        return self.shapes[0][2:]

    def place_windows(self, kernels: list[int], strides: list[int], pads: list[int], floor: bool = False) -> Windows:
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
        return all(windows.fold(eligible, np.logical_or).all() for windows in self.levels)

    def has_ties(self, call: Call) -> bool:
        """Whether some plane holds a value twice."""
        cells = np.sort(call.bottoms[0].reshape(-1, math.prod(self.plane())))
        return bool((cells[:, 1:] == cells[:, :-1]).any())

    def has_extremes(self, call: Call) -> bool:
        return not (np.abs(call.bottoms[0]) < FLT_MAX).all()

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """A maximum and its index are exact. A sum may cancel, so its error follows the magnitudes of its terms."""
        batch = len(call.bottoms[0])
        size: Array | float
        if call.top_diffs is None or output == "tops":
            if self.method == "MAX":
                return Rounding(0) if index else Rounding()
            terms = max(math.prod(min(side.kernel, side.size) for side in windows) for windows in self.levels)
            means = [windows.fold(np.abs(call.bottoms[0])) / np.abs(windows.divisors) for windows in self.levels]
            size = np.hstack([mean.reshape(batch, -1) for mean in means]).reshape(self.top_shapes[0])
        else:
            terms = sum(math.prod(math.ceil(side.kernel / side.stride) for side in each) for each in self.levels)
            size = sum(
                windows.spread(diff if self.method == "MAX" else diff / np.abs(windows.divisors))
                for windows, diff in zip(self.levels, self.by_level(np.abs(call.top_diffs[0])))
            )
        return Rounding(16 + terms / 4, size, 16 + math.sqrt(terms))

    def by_level(self, top: Array) -> list[Array]:
        """A top or its diff as one (num, channels, rows, columns) array per level."""
        batch, channels = self.shapes[0][:2]
        ends = np.cumsum([channels * math.prod(windows.shape) for windows in self.levels])
        parts = np.split(top.reshape(batch, -1), ends[:-1], 1)
        return [part.reshape(batch, channels, *windows.shape) for part, windows in zip(parts, self.levels)]
