from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._classes import Classifier, layout_rules
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema import optional
from conformance.schema.blobs import Array


class Accuracy(Classifier):
    """The share of positions whose label is among the `top_k` best scores; optionally also per class."""

    top_range = (1, 2)
    differs_on_master = True
    has_backward = False
    is_metric = True
    saturates = True

    def set_up(self) -> None:
        param = self.layer.accuracy_param
        self.set_up_classes(param.axis, optional(param, "ignore_label"))
        self.top_k: int = param.top_k
        if self.top_k >= 1 << 31:
            raise Undefined(f"top_k {self.top_k} overflows Caffe's signed counter")
        self.require(self.top_k <= self.classes, "top-k-limit", f"top_k exceeds the {self.classes} classes")
        self.top_shapes = [(), (self.classes,)] if self.top_count == 2 else [()]

    def check_values(self, call: Call) -> None:
        super().check_values(call)
        scores = call.bottoms[0].reshape(self.folded)
        if self.revision == "1.0" and 0 < self.top_k < self.classes and np.isnan(scores.min()):
            _, counted = self.labels(call.bottoms[1])
            if (np.isnan(scores) & counted).any():
                raise Undefined("Caffe 1.0 sorts the scores, and NaN has no place in a sort")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from self.label_rules(call)
        yield from layout_rules(self.shapes[0], self.stated_axis)
        labels, counted = self.labels(call.bottoms[1])
        if self.top_k != 1:
            yield "top-k" if self.top_k else "top-0"
        if self.top_count == 2:
            yield "per-class"
            if not np.bincount(labels[counted], minlength=self.classes).all():
                yield "absent-class"
        yield from self._score_rules(call.bottoms[0].reshape(self.folded), labels, counted)

    def _score_rules(self, scores: Array, labels: Array, counted: Array) -> Iterator[str]:
        own, peak = np.take_along_axis(scores, labels, 1), scores.max(1, keepdims=True)

        def above(level: Array) -> Array:
            return np.asarray((scores > level).sum(1, np.int32, keepdims=True))

        if not np.isfinite(scores).all():
            yield "non-finite"
        if (counted & (own <= 0)).any():
            yield "negative-scores"
        equal = (scores == own).sum(1, np.int32, keepdims=True)
        tied = equal > 1
        if self.top_k > 1:
            tied |= (scores == peak).sum(1, np.int32, keepdims=True) > 1
        if (tied & counted).any():
            yield "ties"
        # Rounded, clipped or squashed scores merge if they are close, large or far below the best.
        margin = 0.01 * np.maximum(np.abs(own), 1)
        best, worst = above(own + margin), above(own - margin)
        close = (best < self.top_k) & (self.top_k < worst) & (worst - best > equal)
        extreme = np.abs(own) > 6
        if self.top_k > 1:
            extreme |= peak - own > 15
        if ((close | extreme) & np.isfinite(own) & counted).any():
            yield "raw-scores"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # A port may add up shares of 1 / count, but one wrong position must show. It may also take an error
        # rate from 1, which costs a step of 1. Caffe's float32 count of hits sticks at 2^24.
        steps = 4 + min(self.positions / 4, 60, 2**21 / self.positions)
        drift = 1.0 if self.positions > 1 << 24 else 0.0
        return Rounding(steps, np.minimum(1000 * answer.tops[index], 1), 1, drift)
