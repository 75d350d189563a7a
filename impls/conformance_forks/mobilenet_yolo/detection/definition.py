"""What the definitions of the two detectors share."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from conformance.cases.seeded import Stream
from conformance.errors import Undefined
from conformance.layers.definition import MANY, Call, Definition, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema import Message
from conformance.schema.blobs import Array, Shape
from conformance_forks.mobilenet_yolo import FORK
from conformance_forks.selection import Suppression

_LARGEST_GROWTH = 40  # Not far beyond it, the area of a box overflows.


class Head(NamedTuple):
    """The anchors of one bottom as (width, height), in units of which a cell has `stride`."""

    anchors: Sequence[tuple[float, float]]
    stride: int = 1


class Detector(Definition):
    """From grids of boxes to rows of (0, class + 1, score, xmin, ymin, xmax, ymax).

    The channels hold, anchor after anchor, the logits of x, y, width, height, the objectness and each class.
    """

    fork = FORK
    bottom_range = (1, MANY)
    has_backward = False
    tops_follow_values = True
    rows_axis = 2
    makes_choices = True
    best_class_only: ClassVar[bool] = False

    heads: list[Head]  # One for each bottom that is read.
    depths: list[int]  # For each of those, the channels from one anchor to the next.

    def read_counts(self, param: Message) -> None:
        self.require(param.HasField("num_classes"), "needs-classes", "it must state num_classes")
        self.classes: int = param.num_classes
        self.boxes: int = param.num_box
        self.grids = [self.legacy_shape(self.shapes[0])]
        self.top_shapes = [(1, 1, 1, 7)]
        if not (self.classes and self.boxes):
            raise Undefined("without a class or a box, Caffe reads or divides by what is not there")

    def set_up_suppression(self, param: Message, min_score: float) -> None:
        if math.isnan(param.nms_threshold) or math.isnan(min_score):
            raise Undefined("a threshold is NaN")
        self.suppression = Suppression(param.nms_threshold, inclusive=True, min_score=min_score)

    def anchor(self, biases: Sequence[float], index: int) -> tuple[float, float]:
        if len(biases) < 2 * index + 2:
            raise Undefined(f"biases has no width and height for anchor {index}, so Caffe reads out of bounds")
        width, height = biases[2 * index], biases[2 * index + 1]
        if not (0 < width < 1e9 and 0 < height < 1e9):
            raise Undefined(f"anchor {index} has no finite, positive size, so its boxes have no overlap")
        return width, height

    def logits(self, index: int, bottom: Array) -> Array:
        """A view of the values that are read of a bottom, as (image, row, column, anchor, value)."""
        items, _, height, width = self.grids[index]
        used = bottom.reshape(self.grids[index])[:, : self.boxes * self.depths[index]]
        return used.reshape(items, self.boxes, -1, height, width).transpose(0, 3, 4, 1, 2)[..., : 5 + self.classes]

    def check_values(self, call: Call) -> None:
        for index in range(len(self.heads)):
            logits = self.logits(index, call.bottoms[index])
            if not np.isfinite(logits).all() or (logits[..., 2:4] > _LARGEST_GROWTH).any():
                raise Undefined("a logit is not finite or a box's area overflows, so the boxes may have no overlap")

    def example_bottom(self, index: int, image: Shape) -> Array | None:
        """Objects in a patch of cells, whose boxes are a few cells long, and nothing elsewhere."""
        if index >= len(self.heads):
            return None
        stream, head = Stream(f"yolo {index}"), self.heads[index]
        bottom = stream.normal(math.prod(self.shapes[index])).reshape(self.shapes[index]).astype(np.float32)
        logits = self.logits(index, bottom)
        logits[..., 2:4] = 0.4 * logits[..., 2:4] + np.log(3 * head.stride / np.array(head.anchors))
        row, column = (max(size - 5, 0) // 2 for size in logits.shape[1:3])
        logits[..., 4] -= 20
        logits[:, row : row + 5, column : column + 5, :, 4] += 22
        labels = stream.below(self.classes, logits[..., 0].size).reshape(*logits.shape[:4], 1)
        logits[..., 5:] += np.where(labels == np.arange(self.classes), 3, -6)
        return bottom

    def finds_nothing(self, tops: Sequence[Array]) -> bool:
        return bool((tops[0][..., 1] == -1).all())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.classes > 1:
            yield "classes"
        if self.grids[0][0] > 1:
            yield "batch"
        if len(self.shapes) > 1:
            yield "several-bottoms"
        if any(height != width for _, _, height, width in self.grids):
            yield "oblong-grid"
        if any(grid[1] > self.boxes * (5 + self.classes) for grid in self.grids):
            yield "spare-channels"

    @property
    def softmax_steps(self) -> float:
        """The roundings that a score owes to the sum over the classes, which only a softmax has."""
        return self.classes / 4 if self.best_class_only else 0

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # Engines give a sigmoid to a few steps of 1. A corner is a centre below 1, plus or minus half a side.
        size = np.zeros(answer.tops[0].shape)
        size[..., 2] = 1
        sides = np.abs(answer.tops[0][..., 5:] - answer.tops[0][..., 3:5])
        size[..., 3:] = 1 + np.tile(sides, 2)
        return Rounding(16 + self.softmax_steps, size, size_steps=4)
