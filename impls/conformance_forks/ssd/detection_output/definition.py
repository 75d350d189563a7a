import math
from collections.abc import Iterator, Sequence

import numpy as np

from conformance.cases.seeded import Stream
from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, GpuOnly, Outputs, Unrunnable
from conformance.layers.tolerance import FLT_MAX, Rounding
from conformance.schema import enum_name, optional
from conformance.schema.blobs import Array, Shape
from conformance_forks.selection import Suppression
from conformance_forks.ssd import FORK

_CLUSTER = 12  # So many neighbouring priors, which overlap, pass the threshold together in an example.


def leading(bottom: Array, *shape: int) -> Array:
    """The first values of a bottom in another shape. The layer reads its bottoms so, whatever their own shapes are."""
    return bottom.ravel()[: math.prod(shape)].reshape(shape)


class DetectionOutput(Definition):
    """The boxes that offsets make of the priors, as far as they survive non-maximum suppression within each class.

    The bottoms are the offsets, the scores and the priors. A fourth one, the image, serves only to draw the boxes.
    Neither that nor the files that `save_output_param` names change the top.
    """

    fork = FORK
    bottom_range = (3, 4)
    has_backward = False
    makes_choices = True
    tops_follow_values = True
    rows_axis = 2

    clips = False  # Whether the corners in the top are clamped to the image.
    marks_each_image = True  # Whether a batch without a detection has a row for each image, or one for all.

    def set_up(self) -> None:
        param = self.layer.detection_output_param
        nms = param.nms_param
        self.require(param.HasField("num_classes"), "settings", "num_classes is missing")
        self.require(nms.nms_threshold >= 0, "settings", "nms_threshold must not be negative")
        self.require(0 < nms.eta <= 1, "settings", "eta must be above 0 and at most 1")
        self.classes: int = param.num_classes
        self.background: int = param.background_label_id
        self.shared: bool = param.share_location
        self.box_classes = 1 if self.shared else self.classes
        self.code_type = enum_name(param, "code_type")
        self.applies_variances = not param.variance_encoded_in_target
        self.keep_top_k: int | None = param.keep_top_k if param.keep_top_k >= 0 else None
        threshold: float | None = optional(param, "confidence_threshold")
        self.suppression = Suppression(
            nms.nms_threshold,
            min_score=-FLT_MAX if threshold is None else threshold,
            top_k=nms.top_k if nms.HasField("top_k") and nms.top_k >= 0 else None,
            limit=self.keep_top_k,  # No class can give more rows than the image keeps.
            eta=nms.eta,
        )
        self._fit_bottoms()
        if self.shared and self.background == -1:
            raise GpuOnly("the CPU code takes the shared boxes for those of the background -1, and aborts")
        self.labels = [label for label in range(self.classes) if label != self.background]
        self.top_shapes = [(1, 1, 1, 7)]

    def _fit_bottoms(self) -> None:
        offsets, scores, priors = map(self.legacy_shape, self.shapes[:3])
        self.images, self.priors = offsets[0], priors[2] // 4
        self.require(scores[0] == self.images, "prior-count", "the offsets and the scores differ in their batch size")
        for what, shape, each in (("offsets", offsets, 4 * self.box_classes), ("scores", scores, self.classes)):
            message = f"{self.priors} priors need {self.priors * each} {what} for each image, not {shape[1]}"
            self.require(shape[1] == self.priors * each, "prior-count", message)
        if not self.shapes[1]:
            raise Unrunnable("the scores have no axis")
        if math.prod(priors) < 8 * self.priors:
            raise Undefined("the priors lack their variances, which Caffe then reads out of bounds")

    def read_offsets(self, bottom: Array) -> Array:
        return leading(bottom, self.images, self.priors, self.box_classes, 4)

    def read_scores(self, bottom: Array) -> Array:
        return leading(bottom, self.images, self.priors, self.classes)

    def read_priors(self, bottom: Array) -> Array:
        """The boxes and then the variances, each in a shape that broadcasts to the offsets."""
        return leading(bottom, 2, self.priors, 1, 4)

    def decodes_priors(self) -> bool:
        """Whether there is any class whose boxes are decoded."""
        return self.shared or bool(self.labels)

    def check_values(self, call: Call) -> None:
        boxes = self.read_priors(call.bottoms[2])[0]
        if self.code_type != "CORNER" and self.decodes_priors():
            self.require((boxes[..., 2:] > boxes[..., :2]).all(), "empty-prior", "a prior has no width or no height")

    def rules_in_play(self, call: Call) -> Iterator[str]:
        settings, boxes = self.suppression, self.read_priors(call.bottoms[2])[0]
        scores = self.read_scores(call.bottoms[1])[..., self.labels]
        passing = (scores > settings.min_score).sum(axis=1)  # For each image and class.
        in_play = {
            "center-size": self.code_type == "CENTER_SIZE",
            "corner-size": self.code_type == "CORNER_SIZE",
            "variance-in-target": not self.applies_variances,
            "background": self.background != 0,
            "own-boxes": not self.shared,
            "confidence-threshold": passing.sum() < scores.size,
            "on-the-threshold": (scores == settings.min_score).any(),
            "non-finite-scores": not np.isfinite(scores).all(),
            "suppression": passing.max(initial=0) > 1,
            "inverted-boxes": (boxes[..., 2:] < boxes[..., :2]).any(),
            "top-k": settings.top_k is not None and passing.max(initial=0) > settings.top_k,
            "eta": settings.eta < 1,
            "keep-top-k": self.keep_top_k is not None and passing.sum(axis=1).max() > self.keep_top_k,
            "order": np.count_nonzero(passing) > 1,
        }
        yield from (rule for rule, applies in in_play.items() if applies)
        if not passing.any() or 0 in (settings.top_k, self.keep_top_k):
            yield f"{DetectionOutput.prefix() if self.marks_each_image else self.prefix()}.nothing-found"

    def gains(self, offsets: Array, priors: Array) -> Array:
        """For each box, how far its offsets can move a corner, in sides of the prior unless the code is CORNER."""
        moves = self.read_offsets(offsets) * (self.read_priors(priors)[1] if self.applies_variances else 1)
        x, y, third, fourth = np.moveaxis(np.abs(moves), -1, 0)
        if self.code_type == "CENTER_SIZE":
            growth = np.exp(np.maximum(moves[..., 2], moves[..., 3]))
            return np.maximum(x, y) + growth * (1 + np.maximum(third, fourth)) / 2
        return np.maximum(np.maximum(x, y), np.maximum(third, fourth))

    def term_sizes(self, bottoms: Sequence[Array]) -> Array:
        """A bound on the terms that are summed in each box's corners, as (images, priors, classes of boxes)."""
        boxes = self.read_priors(bottoms[2])[0]
        side = 1 if self.code_type == "CORNER" else (boxes[..., 2:] - boxes[..., :2]).max(axis=-1)
        return np.abs(boxes).max(axis=-1) + side * self.gains(bottoms[0], bottoms[2])

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        top = answer.tops[0]
        size = np.zeros(top.shape)
        if not self.finds_nothing(answer.tops):
            scores = self.read_scores(call.bottoms[1])
            terms = np.broadcast_to(self.term_sizes(call.bottoms), scores.shape)
            for row, (image, label, score) in enumerate(top[0, 0, :, :3]):  # A row's score tells its prior.
                group = (int(image), slice(None), int(label))
                sources = terms[group][scores[group] == score]
                size[0, 0, row, 3:] = np.fmax.reduce(sources if sources.size else terms[group])
        return Rounding(size=size)

    def finds_nothing(self, tops: Sequence[Array]) -> bool:
        return bool((tops[0][..., 1] == -1).all())

    def example_bottom(self, index: int, image: Shape) -> Array | None:
        """Distinct scores. One class has the best, and more than `top_k`. The others have more than `keep_top_k`."""
        if index != 1 or not self.labels:
            return None
        stream, shape = Stream("detection_output/scores"), (self.images, self.priors, self.classes)
        draws = stream.uniform(math.prod(shape)).reshape(shape)
        # The last priors come from the smallest maps, and are favoured so that each map has some.
        from_end = np.arange(self.priors)[::-1] // _CLUSTER
        many = min(self.suppression.top_k or 200, 1000) * 5 // 4 + 1
        few = 4 * min(self.keep_top_k or 50, 500) // len(self.labels) + _CLUSTER
        for item in range(self.images):
            for place, label in enumerate(np.roll(self.labels, item)):
                urgency = stream.uniform(from_end[0] + 1)[from_end] * (from_end + 1)
                count = min(few if place else many, self.priors * 3 // 4 + 1)
                draws[item, np.argsort(urgency, kind="stable")[:count], label] += 1 if place else 2

        floor = min(max(self.suppression.min_score, 0.01), 0.99)
        order, failing = np.argsort(draws, axis=None, kind="stable"), np.count_nonzero(draws < 1)
        scores = np.zeros(math.prod(self.shapes[1]), np.float32)
        scores[order[:failing]] = np.linspace(0, 0.9 * floor, failing)
        scores[order[failing:]] = np.linspace(floor, 1, order.size - failing + 2)[1:-1]
        return scores.reshape(self.shapes[1])
