from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._losses import ItemClassifier
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema import enum_name


class HingeLoss(ItemClassifier):
    """One against all: how far the label's score is below 1 and each other score above -1."""

    stopped_diff = "scratch"

    def set_up(self) -> None:
        super().set_up()
        self.squared = enum_name(self.layer.hinge_loss_param, "norm") == "L2"

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from self.loss_rules(call)
        if self.squared:
            yield "l2"
        elif (np.abs(call.bottoms[0]) == 1).any():
            yield "on-the-margin"
        if self.item_size == 1:
            yield "one-class"
        if call.bottoms[1].size > self.batch:
            yield "extra-labels"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        return Rounding(16 + call.bottoms[0].size / 4) if output == "tops" else Rounding()
