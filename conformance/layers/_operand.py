"""What Scale and Bias share: an operand, learned or the second bottom, that spans some axes of the first."""

import math
from collections.abc import Iterator

import numpy as np

from conformance.backend import Array, Call
from conformance.definition import Definition
from conformance.layers._products import dot_rounding, magnitudes, non_finite_rules
from conformance.schema import Message
from conformance.tolerance import Rounding


class Aligned(Definition):
    """`folded` is the first bottom as (before, operand, after); the operand broadcasts as `aligned`."""

    bottom_range = (1, 2)

    def set_up_operand(self, param: Message, learns: bool) -> None:
        """`learns` says that a blob of the operand's shape is set up, which always needs a valid axis."""
        shape, self.param = self.shapes[0], param
        given = self.shapes[1] if len(self.shapes) == 2 else None
        self.axis = self.canonical_axis(param.axis, shape) if learns or given else 0
        count = param.num_axes if given is None else len(given)
        end = len(shape) if count == -1 else self.axis + count
        message = f"{count} axes from axis {self.axis} do not fit in the shape {shape}"
        self.require(self.axis <= end <= len(shape), "axes-fit", message)
        self.operand = shape[self.axis : end]
        self.require(given in (None, self.operand), "exact-shape", f"the second bottom must be {self.operand}")
        self.aligned = self.operand + (1,) * (len(shape) - end) if self.operand else ()
        self.other_axes = [i for i in range(len(shape)) if not self.axis <= i < end]
        self.folded = (math.prod(shape[: self.axis]), math.prod(self.operand), math.prod(shape[end:]))

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from non_finite_rules(call)
        if len(self.shapes) == 2:
            yield "second-bottom"
        if self.param.num_axes != 1:
            yield "num-axes" if len(self.shapes) == 1 else "num-axes-ignored"
        if not self.operand:
            yield "scalar"
        elif self.param.axis != 1:
            yield "axis"
        if len(self.aligned) > len(self.operand):
            yield "alignment"
        if self.folded[0] * self.folded[2] > 1:
            yield "summed-gradient"

    def operand_diff_rounding(self, terms: Array) -> Rounding:
        total = magnitudes(terms).reshape(self.folded).sum((0, 2), np.float64)
        return dot_rounding(self.folded[0] * self.folded[2], total.reshape(self.operand))
