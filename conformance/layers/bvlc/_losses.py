"""What the losses that divide by the batch size, or as `loss_param` says, share."""

import math
from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._classes import check_indices
from conformance.layers.definition import Call, Definition
from conformance.layers.tolerance import all_finite
from conformance.schema.blobs import Array

LOG_FLOOR = float(np.float32(1e-20))  # Caffe's kLOG_THRESHOLD: the least probability that a logarithm sees.


class Loss(Definition):
    """A layer whose first top is one number, and whose first two bottoms agree in their first axis."""

    bottom_range = (2, 2)
    is_loss = True

    def set_up(self) -> None:
        self.batch, other = (shape[self.canonical_axis(0, shape)] for shape in self.shapes[:2])
        self.require(self.batch == other, "same-batch", "the first two bottoms differ in their first axis")
        self.item_size = math.prod(self.shapes[0][1:])
        self.top_shapes = [()]

    def weight(self, call: Call) -> float:
        """The diff of the loss."""
        if call.top_diffs:
            return float(call.top_diffs[0])
        return self.loss_weight(0) or 0.0

    def gradient_is_defined(self, call: Call) -> bool:
        # Whether a weight of 0 hides NaN and infinity depends on the BLAS.
        return self.weight(call) != 0 or all_finite(*call.bottoms)

    def loss_rules(self, call: Call) -> Iterator[str]:
        """The rules in play that this kind of loss shares."""
        if self.weight(call) != 1 or self.loss_weight(0) != 1:
            yield "loss-weight"
        if not all_finite(*call.bottoms):
            yield "non-finite"


class NormalizedLoss(Loss):
    """A loss that divides as `loss_param` says."""

    normalization: str
    positions: int
    outer: int

    def divisor(self, counted: int) -> int:
        """What the summed loss is divided by, when `counted` positions are not ignored."""
        divisors = {"VALID": counted, "FULL": self.positions, "BATCH_SIZE": self.outer, "NONE": 1}
        return max(divisors[self.normalization], 1)


class BatchLoss(Loss):
    """A loss that always divides by the size of the first axis."""

    def set_up(self) -> None:
        super().set_up()
        self.legacy_shape(self.shapes[0])
        self.rows = (self.batch, self.item_size)

    def loss_rules(self, call: Call) -> Iterator[str]:
        yield from super().loss_rules(call)
        if self.batch > 1:
            yield "batch"
        if self.layer.HasField("loss_param"):
            yield "no-loss-param"


class ItemClassifier(BatchLoss):
    """A loss with one label per item, which is an index into the flattened item."""

    label_bottoms = (1,)

    def label_limit(self) -> int:
        return self.item_size

    def check_values(self, call: Call) -> None:
        check_indices(call.bottoms[1].ravel()[: self.batch], self.item_size)

    def labels(self, values: Array) -> Array:
        """The labels as a column of indices."""
        return values.reshape(-1, 1)[: self.batch].astype(np.intp)

    def loss_rules(self, call: Call) -> Iterator[str]:
        yield from super().loss_rules(call)
        if len(self.shapes[0]) != 2:
            yield "flattened"
        if len(self.shapes[1]) > 1:
            yield "label-shape"
        if (call.bottoms[1] % 1).any():
            yield "label-truncation"
