import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._losses import BatchLoss
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import FLT_EPSILON, Rounding
from conformance.schema.blobs import Array

DISTANCE_GUARD = 1e-4  # Added to the distance where the gradient divides by it.


class ContrastiveLoss(BatchLoss):
    """Pulls similar pairs of features together, and pushes the others apart as far as a margin."""

    bottom_range = (3, 3)
    label_bottoms = (2,)

    def set_up(self) -> None:
        super().set_up()
        first, second, labels = map(self.legacy_shape, self.shapes)
        fits = first == second and first[2:] == (1, 1)
        self.require(fits, "feature-shape", "the features must both have the shape (N, C), or (N, C, 1, 1)")
        self.require(labels[1:] == (1, 1, 1), "label-count", "a pair must have exactly one label")
        if labels[0] < self.batch:
            raise Undefined(f"Caffe reads {self.batch} labels from a blob of {labels[0]}")
        self.margin: float = self.layer.contrastive_loss_param.margin
        self.legacy_version: bool = self.layer.contrastive_loss_param.legacy_version
        self._distance_steps = 8 + min(self.item_size / 4, 4 * math.sqrt(self.item_size))

    def similar(self, labels: Array) -> Array:
        """A column that is true for the pairs whose label does not truncate to 0."""
        return ~(np.abs(labels.reshape(-1, 1)[: self.batch]) < 1)

    def _pairs(self, call: Call) -> tuple[Array, Array]:
        """The differences, and the distances that the margin is compared with, which are NaN for a similar pair."""
        difference = call.bottoms[0].reshape(self.rows) - call.bottoms[1].reshape(self.rows)
        squared = np.einsum("nc,nc->n", difference, difference, dtype=np.float64)[:, None]
        distances = squared if self.legacy_version else np.sqrt(squared)
        return difference, np.where(self.similar(call.bottoms[2]), np.nan, distances)

    def gradient_is_defined(self, call: Call) -> bool:
        if self.legacy_version:  # Its gradient jumps at the margin, so just beside that the order of a sum decides.
            gap = np.abs(self._pairs(call)[1] - self.margin)
            if ((gap > 0) & (gap < self._distance_steps * FLT_EPSILON * self.margin)).any():
                return False
        return super().gradient_is_defined(call)

    def is_derivative(self, call: Call) -> bool:
        return not (self._pairs(call)[1] < self.margin).any()

    def rules_in_play(self, call: Call) -> Iterator[str]:
        labels, distances = call.bottoms[2], self._pairs(call)[1]
        yield from self.loss_rules(call)
        if not self.similar(labels).all():
            yield "legacy-version" if self.legacy_version else "dissimilar"
            if self.margin != 1:
                yield "margin"
        if not self.legacy_version and (distances < min(self.margin, 100)).any():
            yield "gradient-guard"
        if (distances == 0).any():
            yield "zero-distance"
        if self.legacy_version and (distances == self.margin).any():
            yield "on-the-margin"
        if ((labels != 0) & (labels != 1)).any():
            yield "label-truncation"
        if labels.shape != (self.batch,) or any(shape != self.rows for shape in self.shapes[:2]):
            yield "loose-shapes"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # margin - distance cancels, in the pairs that are inside the margin or within rounding of it.
        (difference, distances), margin = self._pairs(call), abs(self.margin)
        slack = self._distance_steps * FLT_EPSILON * margin
        near = distances < self.margin + slack
        if output == "tops":
            sizes = near if self.legacy_version else 2 * (np.abs(self.margin - distances) + slack)
            size = margin * float(np.sum(sizes, where=near)) / (2 * self.batch)
            return Rounding(16 + (self.batch + self.item_size) / 4, size, self._distance_steps)
        if self.legacy_version:
            return Rounding()
        size = np.abs(difference) * np.where(near, margin / (distances + DISTANCE_GUARD), 0) / self.batch
        return Rounding(size=size.reshape(self.shapes[index]) * abs(self.weight(call)), size_steps=self._distance_steps)
