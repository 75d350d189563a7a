from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import CEILING, FLT_EPSILON, Rounding
from conformance.schema.blobs import Array, Shape
from conformance_forks.pspnet import FORK


class Interp(Definition):
    """Each plane resized by bilinear interpolation, with the corner cells of the top on those of the bottom.

    The top's size is `size` if that is set, and otherwise follows from `shrink` and then `zoom`.
    """

    fork = FORK

    def set_up(self) -> None:
        param = self.layer.interp_param
        self.require(max(param.pad_beg, param.pad_end) <= 0, "positive-pad", "pad_beg and pad_end cannot be positive")
        self.crop_begin, self.crop_end = -param.pad_beg, -param.pad_end
        self.image_shape = self.legacy_shape(self.shapes[0])
        self.cropped = tuple(side - self.crop_begin - self.crop_end for side in self.image_shape[2:])
        self.require(min(self.cropped) > 0, "invalid-sizes", "pad_beg and pad_end leave nothing of the bottom")

        self.size = self.fixed_size()
        self.shrink: int = 1 if self.size else param.shrink_factor
        self.zoom: int = 1 if self.size else param.zoom_factor
        has_factor = param.HasField("shrink_factor") or param.HasField("zoom_factor")
        self.require(self.size or has_factor, "no-size", "give zoom_factor, shrink_factor, or height and width")
        self.require(min(self.shrink, self.zoom) >= 1, "invalid-sizes", "a factor must be at least 1")
        self.resized = self.size or tuple((side - 1) // self.shrink * self.zoom + 1 for side in self.cropped)
        if max(self.resized) >= 1 << 31:
            raise Undefined("the top's size overflows Caffe's 32-bit integers")
        self.require(min(self.resized) > 0, "invalid-sizes", "height and width must be positive")
        self.top_shapes = [self.image_shape[:2] + self.resized]

    def fixed_size(self) -> Shape | None:
        """The top's height and width, unless the factors decide them."""
        param = self.layer.interp_param
        has_one_factor = param.HasField("shrink_factor") != param.HasField("zoom_factor")
        if param.HasField("height") and param.HasField("width") and not has_one_factor:
            return param.height, param.width
        return None

    @property
    def only_copies(self) -> bool:
        return self.resized == self.cropped

    def check_values(self, call: Call) -> None:
        if not self.only_copies and not np.isfinite(call.bottoms[0]).all():
            raise Undefined("NaN and infinity spread through weights of 0, to cells that the positions' rounding picks")

    def gradient_is_defined(self, call: Call) -> bool:
        return self.only_copies or not call.top_diffs or bool(np.isfinite(call.top_diffs[0]).all())

    def window_remainders(self) -> Shape:
        return tuple((side - 1) % self.shrink for side in self.cropped) if self.shrink > 1 else ()

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.interp_param
        has_factor = param.HasField("shrink_factor") or param.HasField("zoom_factor")
        in_play = {
            "zoom": self.zoom > 1,
            "shrink": self.shrink > 1,
            "shrink-then-zoom": self.zoom > 1 and self.shrink > 1,
            "precedence": has_factor and (param.HasField("height") or param.HasField("width")),
            "crop": self.crop_begin or self.crop_end,
            "one-cell": any(new == 1 < old for old, new in zip(self.cropped, self.resized)),
            "same-size": self.only_copies,
            "non-finite": not np.isfinite(call.bottoms[0]).all(),
            "fewer-axes": len(self.shapes[0]) < 4,
        }
        return (rule for rule, holds in in_play.items() if holds)

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """A position is off by a step of its own size, which moves that share of weight between neighbouring cells."""
        if self.only_copies:
            return Rounding()
        if output == "tops":
            size = np.abs(call.bottoms[0].reshape(self.image_shape))
            for axis in (2, 3):
                size = np.maximum.reduce([size.take(cells, axis) for cells in self._neighbours(axis)])
            terms = 4.0
        else:
            assert call.top_diffs and answer.bottom_diffs and answer.bottom_diffs[0] is not None
            size = self._on_neighbours(self._on_neighbours(np.abs(call.top_diffs[0]), 2), 3)
            terms = float(np.prod([2 * new / old + 1 for old, new in zip(self.cropped, self.resized)]))
            # The positions' errors have mixed signs, and so add up as squares.
            size = np.maximum(size / terms**0.5, np.abs(answer.bottom_diffs[0]).reshape(size.shape))
            size = size.reshape(self.shapes[0])
        # On a side of a thousand cells or more, float32 positions are themselves coarser than the ceiling on steps.
        inexact = sum(old for old, new in zip(self.cropped, self.resized) if not _has_exact_positions(old, new))
        excess = max(4 * inexact * FLT_EPSILON / CEILING, 1)
        return Rounding(16 + terms / 4, size * excess, 16 + 4 * sum(self.cropped) + 4 * terms**0.5)

    def _neighbours(self, axis: int) -> list[Array]:
        """For each cell of the top along an axis, the bottom's nearest cell and those on both sides of it."""
        old, new = self.cropped[axis - 2], self.resized[axis - 2]
        nearest = np.linspace(0, old - 1, new).round().astype(np.intp)
        return [self.crop_begin + np.clip(nearest + step, 0, old - 1) for step in (-1, 0, 1)]

    def _on_neighbours(self, values: Array, axis: int) -> Array:
        """For each cell of the bottom along an axis, the total of the top's values that it is a neighbour of."""
        rows = values.swapaxes(0, axis)
        totals = np.zeros((self.image_shape[axis], *rows.shape[1:]), values.dtype)
        for cells in self._neighbours(axis):
            np.add.at(totals, cells, rows)
        return totals.swapaxes(0, axis)


def _has_exact_positions(old: int, new: int) -> bool:
    """Whether the distance between the top's cells has a power of two for its denominator."""
    return Fraction(old - 1, max(new - 1, 1)).denominator.bit_count() == 1
