import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._windows import total_magnitudes
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding, largest
from conformance.schema import enum_name
from conformance.schema.blobs import Array

# Once Caffe's running sum has been this many times its present value, what remains of it is off by a percent.
_MAX_CANCELLATION = 2.0**17


class LRN(Definition):
    """Each value times scale^-beta, where scale = k + alpha * the mean square of its window."""

    def set_up(self) -> None:
        param, shape = self.layer.lrn_param, self.shapes[0]
        self.read_engine(param)
        self.size = param.local_size
        self.require(self.size % 2 and self.size < 1 << 31, "odd-size", f"local_size must be odd, not {self.size}")
        self.require(len(shape) == 4, "four-axes", f"the bottom must have four axes, not {shape}")
        self.within_channel = enum_name(param, "norm_region") == "WITHIN_CHANNEL"
        self.alpha, self.beta, self.k = param.alpha, param.beta, param.k
        if not self.within_channel:
            self.backward_reads, self.stopped_diff = ("bottoms", "top times diff"), "gradient"
        else:
            self.k = 1.0
            if self.alpha == 0:  # The window is then never read.
                self.beta = 0.0

        # Both regions are windows over the last two axes of `folded`, each centred on its value.
        self.folded = shape if self.within_channel else (shape[0], 1, shape[1], shape[2] * shape[3])
        kernel = (self.size, self.size if self.within_channel else 1)
        self.weight = self.alpha / math.prod(kernel)  # Of each square in the scale.
        self.reach = [min(length // 2, size - 1) for length, size in zip(kernel, self.folded[2:])]

    def _magnitudes_around(self, values: Array) -> Array:
        """The total magnitude in the window around each of the folded values, which bounds the rounding there."""
        spans = {
            axis: [slice(max(cell - reach, 0), cell + reach + 1) for cell in range(self.folded[axis])]
            for axis, reach in zip((2, 3), self.reach)
            if reach
        }
        return total_magnitudes(values, spans)

    def _carried(self, sums: Array) -> Array:
        """The largest sum that each has passed through: across channels Caffe adds one term and removes another."""
        return sums if self.within_channel else np.fmax.accumulate(sums, 2)

    def _scales(self, call: Call) -> tuple[Array, Array]:
        """The magnitude of each scale, and how many times larger the terms are that have cancelled in it."""
        squares = self._magnitudes_around(np.square(call.bottoms[0].reshape(self.folded), dtype=np.float64))
        scales = np.abs(self.k + self.weight * squares)
        return scales, np.fmax((abs(self.k) + abs(self.weight) * self._carried(squares)) / scales, 1)

    def check_values(self, call: Call) -> None:
        bottom = call.bottoms[0]
        if self.within_channel:
            return
        peak = max(float(bottom.max()), -float(bottom.min()))
        if peak < 1e19 and 0 <= self.alpha * peak**2 < self.k * (_MAX_CANCELLATION - 1):
            return
        with np.errstate(all="ignore"):
            non_finite = ~np.isfinite(self.weight * np.square(bottom))
            if self.alpha != 0:  # The last channels never leave the window.
                non_finite = non_finite[:, : -1 - self.reach[0]]
            if non_finite.any():
                raise Undefined("a square that is not finite stays in Caffe's running sum after its window has passed")
            if self._scales(call)[1].max() > _MAX_CANCELLATION:
                raise Undefined("large values cancel in Caffe's running sum and leave only rounding errors")

    def gradient_is_defined(self, call: Call) -> bool:
        """NaN never leaves the running sum of backward either, and 0 times NaN depends on the BLAS."""
        is_constant = self.alpha * self.beta == 0
        # With a negative beta, whether inf / inf arises depends on the shortcut that Caffe takes for the power.
        if (is_constant or self.beta < 0) and not np.isfinite(call.bottoms[0]).all():
            return False
        if (is_constant or not self.within_channel) and not np.isfinite(call.top_diffs or ()).all():
            return False
        if self.within_channel or (self.k > 0 and self.alpha >= 0):
            return True
        squares = self._magnitudes_around(np.square(call.bottoms[0].reshape(self.folded)))
        scales = self.k + self.weight * squares
        return not (scales == 0 if self.beta.is_integer() else scales <= 0).any()

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.lrn_param
        if not all(map(param.HasField, ("local_size", "alpha", "beta"))):
            yield "defaults"
        if self.within_channel:
            yield "within-channel"
        if self.size > 1:
            yield "within-divisor" if self.within_channel else "alpha-over-size"
            yield "window"  # Even around a single value it matters what fills the window.
        if param.k != 1:
            yield "within-ignores-k" if self.within_channel else "k"
        if param.beta != 0.75:
            yield "beta"
        if self.k <= 0 or self.alpha <= 0 or self.beta <= 0:
            yield "any-sign"
        if not np.isfinite(call.bottoms[0]).all() or largest(call.bottoms[0]) > 1e19:
            yield "non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """The power multiplies the scale's relative error by beta, and the two terms of the gradient cancel."""
        scales, cancellation = self._scales(call)
        bottom, factors = np.abs(call.bottoms[0]).reshape(self.folded), scales**-self.beta
        if call.top_diffs is None or output == "tops":
            size = bottom * factors * abs(self.beta) * cancellation
        else:
            direct = np.abs(call.top_diffs[0]).reshape(self.folded) * factors * (1 + abs(self.beta)) * cancellation
            ratios = self._carried(self._magnitudes_around(direct * bottom / scales))
            size = direct + abs(2 * self.weight * self.beta) * bottom * ratios
        # The running sum rounds twice a channel, at up to twice its size, and the errors add up at random.
        terms = math.prod(2 * reach + 1 for reach in self.reach) if self.within_channel else 4 * self.folded[2]
        return Rounding(16, size.reshape(self.shapes[0]), 8 + math.sqrt(terms))
