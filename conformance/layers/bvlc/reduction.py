import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema import enum_name


class Reduction(Definition):
    """A sum over one axis and all after it, times a coefficient."""

    def set_up(self) -> None:
        param, shape = self.layer.reduction_param, self.shapes[0]
        self.operation = enum_name(param, "operation")
        self.axis = self.canonical_axis(param.axis, shape)
        self.count = math.prod(shape[self.axis :])
        self.coeff = param.coeff
        self.factor = self.coeff / self.count if self.operation == "MEAN" else self.coeff  # Of the sum.
        self.top_shapes = [shape[: self.axis]]

    def check_values(self, call: Call) -> None:
        if self.coeff == 0 and not np.isfinite(call.bottoms[0]).all():
            raise Undefined("a coeff of 0 times NaN or infinity depends on the BLAS")

    def gradient_is_defined(self, call: Call) -> bool:
        """SUMSQ scales the bottom by the diff, and 0 times NaN or infinity depends on the BLAS."""
        if self.operation != "SUMSQ" or call.top_diffs is None:
            return True
        return bool(np.isfinite(call.bottoms[0][call.top_diffs[0] == 0]).all())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, bottom = self.layer.reduction_param, call.bottoms[0]
        if self.operation != "SUM":
            yield self.operation.lower()
        if param.axis:
            yield "axis"
        if self.axis < bottom.ndim - 1:
            yield "later-axes"
        if param.coeff != 1:
            yield "coeff"
        if self.operation == "ASUM" and not bottom.all():
            yield "asum-at-zero"
        if not np.isfinite(bottom).all():
            yield "non-finite"
        if self.count >= 1024:
            yield "many-values"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if output != "tops":
            return Rounding()
        if self.operation in ("ASUM", "SUMSQ"):  # No terms cancel.
            return Rounding(16 + self.count / 4)
        size = np.abs(call.bottoms[0]).reshape(*self.top_shapes[0], -1).sum(-1, np.float64) * abs(self.factor)
        return Rounding(16 + self.count / 4, size, 8 + math.sqrt(self.count) / 2)
