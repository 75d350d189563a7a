from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._rearranging import added_diffs
from conformance.layers.definition import MANY, Call, Definition, Outputs
from conformance.layers.tolerance import Rounding


class Split(Definition):
    """The whole bottom in every top."""

    top_range = (1, MANY)
    tops_alias_bottom = True
    keeps_labels = True

    def set_up(self) -> None:
        self.top_shapes = self.shapes * self.top_count

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.top_count == 1:
            yield "one-top"
        if self.top_count > 2:
            yield "many-tops"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops":
            return Rounding()
        return added_diffs(self.top_count, np.abs(call.top_diffs).sum(0))
