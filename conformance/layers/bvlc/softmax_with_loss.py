from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._classes import (
    Classifier,
    layout_rules,
    normalization,
    softmax_rules,
    softmax_steps,
    through_maximum,
)
from conformance.layers.bvlc._losses import NormalizedLoss
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN, Rounding
from conformance.schema import LayerParameter, Message, optional


class SoftmaxWithLoss(NormalizedLoss, Classifier):
    """The negative log probability of each label, summed and divided as `loss_param` says."""

    top_range = (1, 2)
    saturates = True

    def set_up(self) -> None:
        scores, labels = self.shapes
        self.read_engine(self.layer.softmax_param)
        self.require(self.top_count == 1, "second-top", "the probability top cannot be set up")
        self.set_up_classes(self.layer.softmax_param.axis, optional(self.layer.loss_param, "ignore_label"))
        self.require(scores[:1] == labels[:1], "label-batch", "scores and labels differ in their first axis")
        self.normalization = normalization(self.layer.loss_param)
        self.top_shapes = [()]

    def is_derivative(self, call: Call) -> bool:
        return self._worst_gap(call) < 80

    def _worst_gap(self, call: Call) -> float:
        """How far the score of a label lies below the best score of its position, at the most."""
        scores = call.bottoms[0].reshape(self.folded)
        labels, counted = self.labels(call.bottoms[1])
        gaps = scores.max(1, keepdims=True) - np.take_along_axis(scores, labels, 1)
        return float(np.fmax.reduce(gaps[counted], initial=0))

    @classmethod
    def without_labels(cls, layer: Message) -> Message:
        wiring = {"name": layer.name, "bottom": layer.bottom[:1], "top": [layer.name]}
        return LayerParameter(type="Softmax", softmax_param=layer.softmax_param, **wiring)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, scores = self.layer.loss_param, call.bottoms[0].reshape(self.folded)
        _, counted = self.labels(call.bottoms[1])
        yield from self.label_rules(call)
        yield from layout_rules(self.shapes[0], self.stated_axis)
        yield from softmax_rules(scores, 1)
        if param.HasField("normalize"):
            yield "normalization-wins" if param.HasField("normalization") else "normalize"
        divisors_agree = counted.all() and self.positions == self.outer == self.shapes[0][0]
        if self.normalization != "VALID" or not divisors_agree:
            yield self.normalization.lower().replace("_", "-")
        if self.normalization == "BATCH_SIZE" and self.axis != 1:
            yield "batch-is-outer"
        if self.loss_weight(0) != 1 or (call.top_diffs and call.top_diffs[0] != 1):
            yield "loss-weight"
        if self._worst_gap(call) > 9:
            yield from ("floor", "gradient-past-floor")
        if not (counted.all() or (np.isfinite(scores) | counted).all()):
            yield "ignored-non-finite"
        if (np.ptp(scores, 1) > 9).any():
            yield "small-gradients"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        labels, counted = self.labels(call.bottoms[1])
        count, steps = int(counted.sum()), softmax_steps(call.bottoms[0], self.classes)
        if call.top_diffs is None or output == "tops":
            # A probability's relative error is an absolute error in its logarithm.
            return Rounding(16 + count / 4, count / self.divisor(count), min(steps, 1024))
        # p - 1 cancels at the label. Elsewhere a p below FLT_MIN may be flushed.
        size = np.where(counted, through_maximum(call.bottoms[0].reshape(self.folded), 1), 0)
        size += np.float32(FLT_MIN / FLT_EPSILON)
        np.put_along_axis(size, labels, np.where(counted, 1, 0), 1)
        size *= abs(float(call.top_diffs[0])) / self.divisor(count)
        return Rounding(steps, size.reshape(self.shapes[0]), min(steps, 1024))
