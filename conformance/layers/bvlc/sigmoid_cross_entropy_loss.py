import math
from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._classes import normalization
from conformance.layers.bvlc._losses import NormalizedLoss
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding, largest
from conformance.schema import optional
from conformance.schema.blobs import Array


class SigmoidCrossEntropyLoss(NormalizedLoss):
    """The binary cross-entropy of each logit with its target, summed and divided as `loss_param` says."""

    label_bottoms = (1,)

    def set_up(self) -> None:
        super().set_up()
        self.outer = self.batch
        self.positions, targets = map(math.prod, self.shapes)
        self.require(targets == self.positions, "target-count", f"{targets} targets for {self.positions} logits")
        self.normalization = normalization(self.layer.loss_param, "BATCH_SIZE")
        ignored = optional(self.layer.loss_param, "ignore_label")
        # No target truncates to a whole number that float32 cannot hold.
        self.ignore_label = ignored if ignored is not None and int(np.float32(ignored)) == ignored else None

    def counted(self, targets: Array) -> Array:
        """The mask of the targets that are not ignored, in the shape of the logits."""
        if self.ignore_label is None:
            return np.ones(self.shapes[0], bool)
        return np.asarray(np.trunc(targets) != self.ignore_label).reshape(self.shapes[0])

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, logits = self.layer.loss_param, call.bottoms[0]
        targets, counted = call.bottoms[1].reshape(logits.shape), self.counted(call.bottoms[1])
        yield from self.loss_rules(call)
        if param.HasField("normalization"):
            yield "normalization"
        if param.HasField("normalize"):
            yield "normalize"
        elif self.positions > 1 and not param.HasField("normalization"):
            yield "default-divisor"
        if not counted.all():
            yield "ignore-label"
        if not counted.any():
            yield "all-ignored"
        if (targets[~counted] % 1).any():
            yield "ignore-truncation"
        if not np.isfinite(logits[~counted]).all():
            yield "ignored-non-finite"
        if (counted & (targets > 0) & (targets < 1)).any():
            yield "soft-targets"
        if (counted & ((targets < 0) | (targets > 1))).any():
            yield "any-target"
        if self.shapes[0] != self.shapes[1]:
            yield "target-shape"
        if largest(logits) > 8:
            yield "large-logits"
        if (logits == 0).any():
            yield "zero-logit"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        logits, counted = call.bottoms[0], self.counted(call.bottoms[1])
        count = int(counted.sum())
        sizes = (1 + np.abs(call.bottoms[1].reshape(logits.shape))) / self.divisor(count)
        if output == "tops":
            # Each term is softplus(x) - x * target, which cancels, as log(1 + small) does.
            return Rounding(16 + count / 4, np.sum(sizes * (1 + np.abs(logits)), where=counted, dtype=np.float64), 8)
        # sigmoid(x) - target cancels.
        return Rounding(size=np.where(counted, sizes, 0) * abs(self.weight(call)), size_steps=8)
