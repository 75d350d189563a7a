from collections.abc import Iterator

import numpy as np

from conformance.backend import Call, Outputs
from conformance.errors import Undefined
from conformance.layers._classes import Classifier
from conformance.schema import optional
from conformance.tolerance import Rounding


class Accuracy(Classifier):
    """The share of positions whose label is among the `top_k` best scores; optionally also per class."""

    top_range = (1, 2)
    differs_on_master = True
    has_backward = False

    def set_up(self) -> None:
        param = self.layer.accuracy_param
        self.set_up_classes(param.axis, optional(param, "ignore_label"))
        self.top_k: int = param.top_k
        if self.top_k >= 1 << 31:
            raise Undefined(f"top_k {self.top_k} overflows Caffe's signed counter")
        self.require(self.top_k <= self.classes, "top-k-limit", f"top_k exceeds the {self.classes} classes")
        self.top_shapes = [(), (self.classes,)][: self.top_count]

    def check_values(self, call: Call) -> None:
        super().check_values(call)
        scores = call.bottoms[0].reshape(self.folded)
        if self.revision == "1.0" and 0 < self.top_k < self.classes and np.isnan(scores.min()):
            _, counted = self.labels(call.bottoms[1])
            if (np.isnan(scores) & counted).any():
                raise Undefined("Caffe 1.0 sorts the scores, and NaN has no place in a sort")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from self.label_rules(call)
        scores = call.bottoms[0].reshape(self.folded)
        labels, counted = self.labels(call.bottoms[1])
        own = np.take_along_axis(scores, labels, 1)
        if self.top_k != 1:
            yield "top-k" if self.top_k else "top-0"
        if self.top_count == 2:
            yield "per-class"
            if np.unique(labels[counted]).size < self.classes:
                yield "absent-class"
        if self.classes == 1:
            yield "one-class"
        if not np.isfinite(scores).all():
            yield "non-finite"
        if (((scores == own).sum(1, keepdims=True) > 1) & counted).any():
            yield "ties"
        gap, peak = np.abs(scores - own), scores.max(1, keepdims=True)
        close = (gap > 0) & (gap <= np.maximum(np.abs(own) * 0.01, 1e-4))
        if ((close.any(1, keepdims=True) | (peak - own > 15) & (self.top_k > 1)) & counted).any():
            yield "raw-scores"
        if (counted & (own <= 0)).any():
            yield "negative-scores"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # One division of two whole counts. Caffe's float32 count of hits sticks at 2^24.
        return Rounding(steps=4, drift=float(self.positions > 1 << 24))
