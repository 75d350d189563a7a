import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.fillers import check_filler, constant
from conformance.layers.tolerance import FLT_MAX, Rounding, all_finite
from conformance.schema.blobs import Array
from conformance_forks.ssd import FORK


class Normalize(Definition):
    """The channels at each position, or each whole item, over their Euclidean norm and times a learned scale."""

    fork = FORK
    runs_in_place = True
    backward_reads = ("bottoms", "top times diff")

    def set_up(self) -> None:
        param, shape = self.layer.norm_param, self.shapes[0]
        self.require(len(shape) >= 2, "two-axes", f"the bottom needs at least two axes, and has the shape {shape}")
        channels = self.legacy_shape(shape)[1]
        self.across_spatial: bool = param.across_spatial
        self.shared: bool = param.channel_shared
        self.eps: float = param.eps
        self.norm_axes = tuple(range(1, len(shape))) if self.across_spatial else (1,)
        self.count = math.prod(shape[axis] for axis in self.norm_axes)
        self.scale_shape = () if self.shared else (channels,) + (1,) * (len(shape) - 2)  # Broadcasts to the bottom.
        self.summed_axes = tuple(axis for axis in range(len(shape)) if self.shared or axis != 1)
        self.blob_shapes = [self.scale_shape[:1]]
        filler = param.scale_filler if param.HasField("scale_filler") else constant(1)
        check_filler(self, filler, self.blob_shapes[0])

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [{"uniform": {"min": 0.5 * math.sqrt(self.count), "max": 1.5 * math.sqrt(self.count)}}]

    def check_values(self, call: Call) -> None:
        squares = self._squares(call)
        if self.across_spatial and (squares > FLT_MAX).any():
            raise Undefined("an infinite norm makes a factor of 0, which the BLAS may or may not apply to infinity")
        if self.shared and call.blobs[0] == 0 and not self._has_ordinary_norms(call):
            raise Undefined("a scale of 0 on NaN gives 0 or NaN, by the BLAS")

    def gradient_is_defined(self, call: Call) -> bool:
        finite = all_finite(*call.blobs, *(call.top_diffs or ()))
        return finite and self._has_ordinary_norms(call)

    def is_derivative(self, call: Call) -> bool:
        return bool(np.ptp(call.blobs[0]) == 0 and call.blobs[0].all())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        scale = call.blobs[0]
        if not self.across_spatial:
            yield "each-position"
        if not self.shared:
            yield "channel-scales"
        if (self._squares(call) < 1e6 * self.eps).any():
            yield "eps"
        if (scale != scale.flat[0]).any():
            yield "scale-last"
        if not scale.all():
            yield "zero-scale"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        steps = 16 + self.count / 4
        if call.top_diffs is None or output == "tops":
            return Rounding(steps)
        norm = np.sqrt(self._squares(call) + self.eps)
        unit, diff = np.abs(call.bottoms[0]) / norm, np.abs(call.top_diffs[0])
        if output == "blob_diffs":
            terms = unit.size // call.blobs[0].size
            size = np.sqrt(np.square(unit * diff).sum(self.summed_axes))
            return Rounding(steps + terms / 4, size, steps + 4 * math.sqrt(terms))
        size = (diff + unit * (unit * diff).sum(self.norm_axes, keepdims=True)) / norm
        return Rounding(steps, size * np.abs(call.blobs[0]).reshape(self.scale_shape), 16 + 4 * math.sqrt(self.count))

    def _squares(self, call: Call) -> Array:
        return np.square(call.bottoms[0], dtype=np.float64).sum(self.norm_axes, keepdims=True)

    def _has_ordinary_norms(self, call: Call) -> bool:
        squares = self._squares(call) + self.eps
        return bool(((squares > 1e-30) & (squares < FLT_MAX)).all())
