"""The mistakes that can be made in both detectors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.detection.golden import candidates, decode, sigmoid, top_of
from conformance_forks.selection.mistakes import add_threshold_mistakes
from conformance_numpy.mistakes import Mistakes, golden, golden_as, layer_of, only_if

Scoring = Callable[[Array], Array]


def scored_by(call: Call, scores_of: Scoring) -> Outputs:
    """The golden with another way from the logits to the scores."""
    layer = layer_of(call)
    boxes, logits = decode(layer, call.bottoms)
    return Outputs([top_of(layer, candidates(layer, boxes, scores_of(logits)))])


def _found(call: Call) -> Array:
    """A copy of Caffe's top, which must hold a detection."""
    tops = golden(call).tops
    only_if(not call.definition.finds_nothing(tops))
    return tops[0].copy()


def add_shared_mistakes(mistake: Mistakes, scores_of: Scoring) -> None:
    @mistake("forward", "its labels count from 0; Caffe's count from 1")
    def labels_from_zero(call: Call) -> Outputs:
        top = _found(call)
        top[..., 1] -= 1
        return Outputs([top])

    @mistake("forward", "it clips the boxes to the image; Caffe lets them stand out")
    def clips_the_boxes(call: Call) -> Outputs:
        top = _found(call)
        top[..., 3:] = top[..., 3:].clip(0, 1)
        return Outputs([top])

    @mistake("forward", "it gives each box's centre and sides, as Darknet does; Caffe gives its corners")
    def centres_and_sides(call: Call) -> Outputs:
        top = _found(call)
        low, high = top[..., 3:5], top[..., 5:]
        return Outputs([np.concatenate([top[..., :3], (low + high) / 2, high - low], axis=3)])

    @mistake("forward", "its score leaves the objectness out; Caffe multiplies the class's probability by it")
    def no_objectness(call: Call) -> Outputs:
        return scored_by(call, lambda logits: scores_of(logits) / sigmoid(logits[:, 4:5]))

    @mistake("forward", "it suppresses no box; Caffe drops those that overlap a better one by nms_threshold")
    def no_suppression(call: Call) -> Outputs:
        return golden_as(call, suppression=replace(layer_of(call).suppression, threshold=2.0))

    add_threshold_mistakes(mistake, "forward")

    @mistake("forward", "it gives no row if it finds nothing; Caffe gives a row of -1 for each image")
    def empty_top(call: Call) -> Outputs:
        tops = golden(call).tops
        only_if(call.definition.finds_nothing(tops))
        return Outputs([tops[0][:, :, :0]])

    @mistake("classes", "it suppresses within each class, as Darknet does; in Caffe any box suppresses any other")
    def suppresses_by_class(call: Call) -> Outputs:
        layer = layer_of(call)
        boxes, logits = decode(layer, call.bottoms)
        rows = candidates(layer, boxes, scores_of(logits))
        only_if(len(rows))
        kept = np.concatenate([top_of(layer, rows[rows[:, 1] == label])[0, 0] for label in np.unique(rows[:, 1])])
        return Outputs([kept[None, None, np.argsort(-kept[:, 2], kind="stable")]])

    @mistake("batch", "it detects in each image on its own; Caffe pools the batch, and gives every row the image 0")
    def keeps_images_apart(call: Call) -> Outputs:
        items, tops = len(call.bottoms[0]), []
        only_if(all(len(bottom) == items for bottom in call.bottoms))
        for item in range(items):
            (top,) = golden(replace(call, bottoms=[bottom[item : item + 1] for bottom in call.bottoms])).tops
            if not call.definition.finds_nothing([top]):
                tops.append(top + np.array([item, 0, 0, 0, 0, 0, 0], top.dtype))
        only_if(tops)
        return Outputs([np.concatenate(tops, axis=2)])
