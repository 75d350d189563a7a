from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._rearranging import added_diffs
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding


class BatchReindex(Definition):
    """The rows of the first bottom that the second one lists."""

    bottom_range = (2, 2)
    label_bottoms = (1,)

    def set_up(self) -> None:
        shape, indices = self.shapes
        self.require(len(indices) == 1, "index-axes", f"the indices must have one axis, not the shape {indices}")
        self.rows = shape[self.canonical_axis(0, shape)]
        self.top_shapes = [indices + shape[1:]]

    def check_values(self, call: Call) -> None:
        inside = (call.bottoms[1] >= 0) & (call.bottoms[1] < self.rows)
        self.require(inside.all(), "index-range", f"every index must be at least 0 and below {self.rows}")

    def label_limit(self) -> int:
        return self.rows

    def rules_in_play(self, call: Call) -> Iterator[str]:
        indices = call.bottoms[1]
        uses = np.bincount(indices.astype(np.intp), minlength=self.rows)
        if (indices % 1).any():
            yield "truncation"
        if len(indices) != self.rows:
            yield "batch-size"
        if uses.max() > 1:
            yield "repeated-rows"
        if not uses.all():
            yield "unused-rows"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops":
            return Rounding()
        rows, magnitudes = call.bottoms[1].astype(np.intp), np.zeros(self.shapes[0], call.top_diffs[0].dtype)
        np.add.at(magnitudes, rows, np.abs(call.top_diffs[0]))
        return added_diffs(int(np.bincount(rows).max()), magnitudes)
