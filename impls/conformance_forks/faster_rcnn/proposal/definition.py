import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import yaml

from conformance.cases.seeded import Stream
from conformance.errors import Undefined
from conformance.layers.definition import MANY, Call, Definition, Outputs, Unrunnable
from conformance.layers.tolerance import Rounding, largest
from conformance.schema.blobs import Array, Shape
from conformance_forks.faster_rcnn import FORK
from conformance_forks.selection import Suppression

MIN_SIZE = 16.0
# The fork suppresses at an overlap of 0.7 or more in float64, which in float32 is any above the nearest value to 0.7.
SUPPRESSIONS = {
    "TEST": Suppression(0.7, pixels=True, top_k=6000, limit=300),
    "TRAIN": Suppression(0.7, pixels=True, top_k=12000, limit=2000),
}


class ProposalLayer(Definition):
    """The regions of interest that a region proposal network finds: its anchors, moved by their deltas, clipped to the
    image and thinned by non-maximum suppression. The limits are not in the prototxt; they are py-faster-rcnn's
    default configuration for the phase.
    """

    fork = FORK
    python_module = "rpn.proposal_layer"
    bottom_range = (3, MANY)
    top_range = (1, MANY)
    has_backward = False
    label_bottoms = (2,)
    tops_follow_values = True
    makes_choices = True

    def set_up(self) -> None:
        self._read_param_str()
        self.min_size, self.suppression = MIN_SIZE, SUPPRESSIONS[self.phase]
        if self.top_count > 2:
            raise Undefined("the layer never writes to a third top")
        scores, deltas, im_info = self.shapes[:3]
        self.require(len(scores) == len(deltas) == 4, "shapes", "the scores and the deltas must have four axes")
        self.require(scores[0] == 1, "one-image", f"it takes one image at a time, not {scores[0]}")
        has_three = len(im_info) >= 2 and im_info[1] >= 3
        self.require(has_three, "shapes", f"im_info must be a row of height, width and scale, not of shape {im_info}")

        anchors, cells = 3 * len(self.scales), scores[2:]
        wanted = [(1, 2 * anchors, *cells), (1, 4 * anchors, *cells)]
        message = f"3 ratios and {len(self.scales)} scales need bottoms of shapes {wanted}, not {[scores, deltas]}"
        if self.ignored_keys:
            names = ", ".join(self.ignored_keys)
            message += f"; py-faster-rcnn ignores {names} in param_str, so the net needs a changed copy of this layer"
        self.require(math.prod(deltas) == math.prod(wanted[1]), "shapes", message)
        if [scores, deltas] != wanted:
            raise Unrunnable(f"the layer fails, or pairs values with other anchors than theirs: {message}")
        if len(im_info) > 2:
            raise Undefined("im_info has more than two axes, which the layer broadcasts over its boxes")
        self.anchor_count = anchors * math.prod(cells)
        most = min(self.anchor_count, self.suppression.limit or MANY)
        self.top_shapes = [(most, width) for width in (5, 1)[: self.top_count]]

    def _read_param_str(self) -> None:
        text = self.layer.python_param.param_str
        try:
            given: Any = yaml.safe_load(text)
        except (yaml.YAMLError, ValueError, RecursionError):
            given = None
        has_stride = isinstance(given, dict) and _is_number(given.get("feat_stride"))
        self.require(
            has_stride, "param-str", f"param_str must be YAML with a number for feat_stride, not {text[:80]!r}"
        )
        scales = given.get("scales", [8, 16, 32])
        is_list = isinstance(scales, list) and all(map(_is_number, scales))
        self.require(is_list, "param-str", "scales must be a list of numbers")
        if not scales or not all(abs(number) < 1e9 for number in (given["feat_stride"], *scales)) or min(scales) <= 0:
            raise Undefined("there is no anchor, or one without a finite size and place")
        self.feat_stride = float(given["feat_stride"])
        self.scales = tuple(map(float, scales))
        self.ignored_keys = sorted(str(key) for key in given if key not in ("feat_stride", "scales"))

    def check_values(self, call: Call) -> None:
        scores, _, im_info = call.bottoms[:3]
        if not (np.isfinite(scores[:, scores.shape[1] // 2 :]).all() and np.isfinite(im_info[0, :3]).all()):
            raise Undefined("a score or a value of im_info is not finite, so the boxes may have no order or no overlap")

    def example_bottom(self, index: int, image: Shape) -> Array | None:
        shape, stream = self.shapes[index], Stream(f"proposal {index}")
        if index == 0:
            objects = stream.uniform(self.anchor_count)
            return np.concatenate([1 - objects, objects]).reshape(shape).astype(np.float32)
        if index == 1:
            return (0.25 * stream.normal(math.prod(shape))).reshape(shape).astype(np.float32)
        if index > 2:
            return None
        is_picture = len(image) == 4 and image != self.shapes[0]
        im_info = np.zeros(shape, np.float32)
        im_info[:, :2] = image[2:] if is_picture else np.multiply(self.shapes[0][2:], self.feat_stride)
        im_info[:, 2] = 1.6
        return im_info

    def finds_nothing(self, tops: Sequence[Array]) -> bool:
        return not len(tops[0])

    def rules_in_play(self, call: Call) -> Iterator[str]:
        in_play = {
            "scales": self.scales != (8, 16, 32),
            "grid": math.prod(self.shapes[0][2:]) > 1,
            "image-scale": call.bottoms[2][0, 2] != 1,
            "scores-top": self.top_count == 2,
            "many-boxes": self.anchor_count > (SUPPRESSIONS["TEST"].limit or 0),
            "many-candidates": self.anchor_count > (SUPPRESSIONS["TEST"].top_k or 0),
            "ignored-keys": self.ignored_keys,
            "non-finite": largest(call.bottoms[1]) > 80 or not np.isfinite(call.bottoms[1]).all(),
        }
        return (rule for rule, holds in in_play.items() if holds)

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if index == 1:
            return Rounding()
        # A corner is a centre less half a side. Those can cancel only if neither is beyond the farthest centre.
        shifts = call.bottoms[1].reshape(-1, 4, *self.shapes[1][2:])[:, :2]
        centre = 8 + abs(self.feat_stride) * max(self.shapes[0][2:]) + 23 * max(self.scales) * largest(shifts)
        return Rounding(size=np.array([0, 1, 1, 1, 1]) * centre, size_steps=8)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)
