"""What the layers that take class scores and labels share."""

import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition
from conformance.layers.tolerance import largest
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Array, Shape


def around(shape: Shape, axis: int) -> tuple[int, int, int]:
    """Fold a shape to (outer, the axis itself, inner): (2, 3, 4, 5) around axis 1 is (2, 3, 20)."""
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])


def check_indices(values: Array, count: int, ignored: int | None = None, what: str = "label") -> None:
    """Caffe truncates labels and uses them as indices unchecked, so any other than these is undefined."""
    whole = np.trunc(values)
    wrong = ~((whole >= 0) & (whole < count))
    if ignored is not None:
        wrong &= whole != np.float64(ignored)
    if wrong.any():
        raise Undefined(f"the {what} {values[wrong].flat[0]:g} is outside 0 to {count - 1}")


def normalization(param: Message, default: str = "VALID") -> str:
    """The mode that a `loss_param` selects, by its present field or the older `normalize`."""
    if param.HasField("normalization"):
        return enum_name(param, "normalization")
    if param.HasField("normalize"):
        return "VALID" if param.normalize else "BATCH_SIZE"
    return default


def softmax_steps(scores: Array, classes: int) -> float:
    """Roundings in a probability: the sum over classes, and an exponent as large as the scores' spread."""
    return 32 + classes / 4 + 2 * min(largest(scores), 1024)


def through_maximum(scores: Array, axis: int) -> Array:
    """A rounding size for gradients: autograd through the subtracted maximum leaves a few steps on the best score."""
    return np.where(scores == scores.max(axis, keepdims=True), np.float32(1 / 8), np.float32(0))


def softmax_rules(scores: Array, axis: int) -> Iterator[str]:
    """The rules that any layer with a softmax inside has."""
    if not np.isfinite(scores).all():
        yield "non-finite"
    peaks = scores.max(axis)
    if largest(peaks) > 30:
        yield "large-scores"
        finite = peaks[np.isfinite(peaks)].astype(np.float64)
        if finite.max() - finite.min() > 60:
            yield "max-per-position"
        near_the_peak = (np.expand_dims(peaks, axis) - scores < 10).sum(axis)
        if ((np.abs(peaks) >= 1e5) & (near_the_peak > 1)).any():
            yield "close-huge-scores"


def layout_rules(shape: Shape, stated_axis: int) -> Iterator[str]:
    """The rules about layouts that a port written for small batches of images may not expect."""
    if stated_axis < 0:
        yield "negative-axis"
    if len(shape) > 4:
        yield "many-axes"
    if shape[stated_axis] == 1:
        yield "one-class"
    if math.prod(shape) > 127 * shape[stated_axis]:
        yield "many-positions"


class Classifier(Definition):
    """A layer whose first bottom has scores along a class axis, and whose second has one label a position."""

    bottom_range = (2, 2)
    label_bottoms = (1,)

    def set_up_classes(self, axis: int, ignore_label: int | None) -> None:
        """Fold the scores to (outer, classes, inner), and require one label for each position."""
        self.stated_axis, self.axis = axis, self.canonical_axis(axis, self.shapes[0])
        self.ignore_label = ignore_label
        self.folded = self.outer, self.classes, self.inner = around(self.shapes[0], self.axis)
        self.positions = self.outer * self.inner
        labels = math.prod(self.shapes[1])
        self.require(labels == self.positions, "label-count", f"{labels} labels for {self.positions} positions")

    def label_limit(self) -> int:
        return self.classes

    def check_values(self, call: Call) -> None:
        check_indices(call.bottoms[1], self.classes, self.ignore_label)

    def labels(self, values: Array) -> tuple[Array, Array]:
        """The labels as (outer, 1, inner) class indices, 0 where ignored, and the mask of those that count."""
        whole = values.reshape(self.outer, 1, self.inner).astype(np.intp)
        if self.ignore_label is None:
            return whole, np.ones(whole.shape, bool)
        counted = whole != self.ignore_label
        return np.where(counted, whole, 0), counted

    def label_rules(self, call: Call) -> Iterator[str]:
        """The rules about the axis and the labels that are in play."""
        labels = call.bottoms[1]
        whole, counted = self.labels(labels)
        if self.stated_axis != 1:
            yield "axis"
        if self.axis == 1 and len(self.shapes[0]) > 2:
            yield "spatial"
        if labels.shape != self.shapes[0][: self.axis] + self.shapes[0][self.axis + 1 :]:
            yield "label-shape"
        if (labels != np.trunc(labels)).any():
            yield "label-truncation"
        if not counted.all():
            yield "ignore-label"
        if self.ignore_label is not None and self.ignore_label < self.classes:
            yield "ignore-any-value"
        if not counted.any():
            yield "all-ignored"
        if self.ignore_label is None and ((whole == 0) | (whole == 255)).any():
            yield "nothing-ignored"
        if self.classes > 127:
            yield "many-classes"
