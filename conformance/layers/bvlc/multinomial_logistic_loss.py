from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._losses import LOG_FLOOR, ItemClassifier
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding, sum_rounding
from conformance.schema.blobs import Array


class MultinomialLogisticLoss(ItemClassifier):
    """The mean negative logarithm of each label's probability, which the first bottom holds."""

    def set_up(self) -> None:
        super().set_up()
        single = self.legacy_shape(self.shapes[1])[1:] == (1, 1, 1)
        self.require(single, "label-count", "an item must have exactly one label")

    def _label_probabilities(self, call: Call) -> Array:
        return np.take_along_axis(call.bottoms[0].reshape(self.rows), self.labels(call.bottoms[1]), 1)

    def is_derivative(self, call: Call) -> bool:
        return bool(self._label_probabilities(call).min() > LOG_FLOOR)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from self.loss_rules(call)
        if (np.abs(call.bottoms[0].reshape(self.rows).sum(1) - 1) > 1e-5).any():
            yield "unnormalised"
        if (self._label_probabilities(call) < 1e-3).any():
            yield from ("floor", "gradient-past-floor")

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if output != "tops":
            return Rounding()
        # Values above 1 have logarithms of the other sign, so the terms may cancel.
        return sum_rounding(self.batch, np.log(np.maximum(self._label_probabilities(call), LOG_FLOOR)) / self.batch)
