from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._classes import around, layout_rules, softmax_rules, softmax_steps, through_maximum
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN, Rounding, largest


class Softmax(Definition):
    """Exponentials normalised along one axis."""

    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ("top",)
    stopped_diff = "gradient"
    saturates = True
    gives_probabilities = True

    def set_up(self) -> None:
        self.read_engine(self.layer.softmax_param)
        self.axis = self.canonical_axis(self.layer.softmax_param.axis, self.shapes[0])
        self.folded = around(self.shapes[0], self.axis)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        scores, rank = call.bottoms[0], len(self.shapes[0])
        yield from softmax_rules(scores, self.axis)
        yield from layout_rules(self.shapes[0], self.layer.softmax_param.axis)
        if self.layer.softmax_param.axis != 1:
            yield "axis"
        if self.axis == 1 and rank > 2:
            yield "spatial"
        if self.folded[1] > 127:
            yield "many-classes"
        if (np.ptp(scores, self.axis) > 9).any():
            yield "small-probabilities"
        if call.top_diffs and not 1e-3 < largest(call.top_diffs[0]) < 6:
            yield "diff-scale"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        steps = softmax_steps(call.bottoms[0], self.folded[1])
        if call.top_diffs is None or output == "tops":
            return Rounding(steps)
        # p * (g - sum(g * p)) cancels, and a p below FLT_MIN may be flushed before it is multiplied.
        p, g = answer.tops[0] + FLT_MIN / FLT_EPSILON, np.abs(call.top_diffs[0])
        dot = (g * p).sum(self.axis, keepdims=True)
        return Rounding(steps, p * (g + dot) + dot * through_maximum(p, self.axis), min(steps, 512))
