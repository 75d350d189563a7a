"""What Scale and Bias share: an operand, learned or the second bottom, that spans some axes of the first."""

import math
from collections.abc import Iterator, Sequence

from conformance.layers.bvlc._products import non_finite_rules, plane_sum_rounding
from conformance.layers.definition import Call, Definition
from conformance.layers.fillers import check_filler
from conformance.layers.tolerance import Rounding
from conformance.schema import Message
from conformance.schema.blobs import Array


class Aligned(Definition):
    """A layer with such an operand.

    `folded` is the first bottom's shape as (before, operand, after). In the shape `aligned`, the operand broadcasts.
    """

    bottom_range = (1, 2)

    def set_up_operand(self, param: Message, fillers: Sequence[Message]) -> None:
        """Each filler is that of a blob in the operand's shape. A blob, even a scalar, needs a valid axis."""
        shape, self.param = self.shapes[0], param
        given = self.shapes[1] if len(self.shapes) == 2 else None
        self.axis = self.canonical_axis(param.axis, shape) if fillers or given else 0
        count = param.num_axes if given is None else len(given)
        end = len(shape) if count == -1 else self.axis + count
        message = f"{count} axes from axis {self.axis} do not fit in the shape {shape}"
        self.require(self.axis <= end <= len(shape), "axes-fit", message)
        self.operand = shape[self.axis : end]
        self.require(given in (None, self.operand), "exact-shape", f"the second bottom must be {self.operand}")
        self.aligned = self.operand + (1,) * (len(shape) - end) if self.operand else ()
        self.other_axes = [i for i in range(len(shape)) if not self.axis <= i < end]
        self.folded = (math.prod(shape[: self.axis]), math.prod(self.operand), math.prod(shape[end:]))
        self.blob_shapes = [self.operand] * len(fillers)
        for filler in fillers:
            check_filler(self, filler, self.operand)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from non_finite_rules(call)
        if len(self.shapes) == 2:
            yield "second-bottom"
        if len(self.shapes[0]) > 4:
            yield "layer.any-rank"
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
        """The rounding in the operand's gradient, which sums these terms over the other axes."""
        return plane_sum_rounding(terms.reshape(self.folded), self.operand)
