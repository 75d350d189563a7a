import math
from collections.abc import Iterator, Sequence

import numpy as np

from conformance.cases.seeded import Stream
from conformance.errors import Undefined
from conformance.layers.definition import Call
from conformance.layers.tolerance import FLT_EPSILON
from conformance.schema.blobs import Array, Shape
from conformance_forks.refinedet import FORK
from conformance_forks.ssd.detection_output import definition as ssd


class DetectionOutput(ssd.DetectionOutput):
    """SSD's detections after a first stage, which rules some priors out and moves the others.

    The fourth bottom holds that stage's two scores for each prior, and the fifth its offsets. Both may be absent.
    """

    fork = FORK
    based_on = ssd.DetectionOutput
    bottom_range = (3, 5)

    def set_up(self) -> None:
        super().set_up()
        self.objectness_score: float = self.layer.detection_output_param.objectness_score
        self.refines = len(self.shapes) == 5
        if self.refines and not self.shared:
            raise Undefined("without share_location, RefineDet reads first offsets that do not exist")
        for shape, each in zip(self.shapes[3:], (2, 4)):
            if math.prod(shape) < self.images * self.priors * each:
                raise Undefined(f"a bottom of shape {shape} lacks {each} values for each prior, and is read beyond")

    def read_objectness(self, bottom: Array) -> Array:
        """The second of each prior's two scores, as (images, priors, 1)."""
        return ssd.leading(bottom, self.images, self.priors, 2)[..., 1:]

    def check_values(self, call: Call) -> None:
        super().check_values(call)
        if not self.refines or self.code_type == "CORNER":
            return
        boxes, variances = self.read_priors(call.bottoms[2]).astype(np.float64)
        with np.errstate(all="ignore"):
            moves = self.read_offsets(call.bottoms[4]) * (variances if self.applies_variances else 1)
            first, second = moves[..., :2], moves[..., 2:]
            growth = np.exp(second) if self.code_type == "CENTER_SIZE" else 1 + second - first
            sides = (boxes[..., 2:] - boxes[..., :2]) * growth
            noise = 4 * FLT_EPSILON * self._first_term_sizes(call.bottoms)[..., None]
        self.require(not (sides < -noise).any(), "empty-prior", "the first offsets turn a prior inside out")
        if not (sides > noise).all():
            raise Undefined("rounding decides whether a refined prior has a width and a height, as RefineDet demands")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if len(self.shapes) > 3:
            yield "refinedet_detection_output.objectness"
            if (self.read_objectness(call.bottoms[3]) == self.objectness_score).any():
                yield "refinedet_detection_output.on-the-objectness"
        if self.refines:
            yield "refinedet_detection_output.two-steps"

    def term_sizes(self, bottoms: Sequence[Array]) -> Array:
        if not self.refines:
            return super().term_sizes(bottoms)
        first, gains = self._first_term_sizes(bottoms), self.gains(bottoms[0], bottoms[2])
        # A refined prior's side is a difference of rounded corners, whose errors the second step multiplies.
        return first + gains if self.code_type == "CORNER" else first * (1 + gains)

    def _first_term_sizes(self, bottoms: Sequence[Array]) -> Array:
        return super().term_sizes([bottoms[4], *bottoms[1:3]])

    def example_bottom(self, index: int, image: Shape) -> Array | None:
        """The first stage rules out one prior in five."""
        if index != 3:
            return super().example_bottom(index, image)
        count = math.prod(self.shapes[3])
        draws = Stream("refinedet_detection_output/objectness").uniform(count)
        objectness = np.interp(draws, [0, 0.2, 1], [0, self.objectness_score, 1])
        return np.column_stack([1 - objectness, objectness]).ravel()[:count].astype(np.float32).reshape(self.shapes[3])
