import math
from collections.abc import Iterator

from conformance.layers.bvlc._losses import BatchLoss
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding


class EuclideanLoss(BatchLoss):
    """The sum of squared differences over twice the batch size."""

    def set_up(self) -> None:
        super().set_up()
        other = math.prod(self.shapes[1][1:])
        self.require(other == self.item_size, "item-size", f"items of {self.item_size} and of {other} values")

    def gradient_is_defined(self, call: Call) -> bool:
        # Only backward reads the second bottom as four axes, and aborts if it has more.
        return len(self.shapes[1]) <= 4 and super().gradient_is_defined(call)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from self.loss_rules(call)
        if self.item_size > 1:
            yield "sum-over-item"
        if self.shapes[0] != self.shapes[1]:
            yield "no-broadcast"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        return Rounding(16 + call.bottoms[0].size / 4) if output == "tops" else Rounding()
