"""The known mistakes of DetectionOutput."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_forks.selection.golden import suppress
from conformance_forks.selection.mistakes import add_threshold_mistakes
from conformance_forks.ssd.detection_output.golden import decode, select
from conformance_numpy.mistakes import Mistakes, golden, golden_as, golden_with, layer_of, only_if

mistake = Mistakes("DetectionOutput", "detection_output")


def suppressing(call: Call, **settings: Any) -> Outputs:
    return golden_as(call, suppression=replace(layer_of(call).suppression, **settings))


def with_rows(call: Call, change: Callable[[Array], Array], answer: Outputs | None = None) -> Outputs:
    """The golden's detections, or those of another answer, after a change to their rows."""
    tops = (answer or golden(call)).tops
    only_if(not layer_of(call).finds_nothing(tops))
    return Outputs([change(tops[0][0, 0]).astype(tops[0].dtype)[None, None]])


def with_variances(call: Call, variances: Callable[[Array], Any]) -> Outputs:
    priors = layer_of(call).read_priors(call.bottoms[2]).copy()
    priors[1] = variances(priors[1])
    return golden_with(call, bottoms=[*call.bottoms[:2], priors.reshape(1, 2, -1), *call.bottoms[3:]])


def by_score(rows: Array) -> Array:
    return rows[np.lexsort((-rows[:, 2], rows[:, 0]))]


def usual_thresholds(call: Call, theirs: Outputs) -> list[float]:
    return [each for each in (0.5, 0.45, 0.3, 0.4, 0.6, 0.7) if abs(each - layer_of(call).suppression.threshold) > 1e-6]


def usual_limits(call: Call, theirs: Outputs) -> list[float]:
    return [100, 200, 50, 20, 10, 1, 400, 1000]


@mistake("order", "it sorts each image's rows by score; Caffe orders them by label first")
def sorted_by_score(call: Call) -> Outputs:
    return with_rows(call, by_score)


@mistake("forward", "it clips the boxes to the image; SSD does not")
def clips_the_boxes(call: Call) -> Outputs:
    return golden_as(call, clips=True)


@mistake("forward", "it clips the boxes to the image before suppression; SSD never clips them")
def clips_before_suppression(call: Call) -> Outputs:
    layer, (offsets, scores, priors, *others) = layer_of(call), call.bottoms
    only_if(not layer.clips and not others)  # The layers that are based on this one may clip, or have a first stage.
    boxes = decode(layer, layer.read_offsets(offsets), *layer.read_priors(priors))
    return Outputs([select(layer, boxes.clip(0, 1), layer.read_scores(scores))])


@mistake("forward", "it pads the top with zeros to keep_top_k rows for each image; Caffe's has only the detections")
def pads_the_rows(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(layer.keep_top_k and layer.keep_top_k <= 10_000)
    return with_rows(call, lambda rows: np.pad(rows, [(0, layer.images * layer.keep_top_k - len(rows)), (0, 0)]))


@mistake("forward", "it does not multiply the offsets by the variances")
def ignores_the_variances(call: Call) -> Outputs:
    return golden_as(call, applies_variances=False)


@mistake("forward", "it decodes with the variances 0.1, 0.1, 0.2 and 0.2; Caffe reads them from the priors")
def usual_variances(call: Call) -> Outputs:
    return with_variances(call, lambda variances: [0.1, 0.1, 0.2, 0.2])


@mistake("center-size", "it uses the centre's variances for the sides too; each offset has its own")
def first_variances_only(call: Call) -> Outputs:
    return with_variances(call, lambda variances: variances[..., [0, 1, 0, 1]])


@mistake("center-size", "it swaps the variances of the centre and the sides; Caffe's first two are the centre's")
def swapped_variances(call: Call) -> Outputs:
    return with_variances(call, lambda variances: variances[..., [2, 3, 0, 1]])


@mistake("forward", "it decodes as CENTER_SIZE, whatever code_type says; the default is CORNER")
def always_center_size(call: Call) -> Outputs:
    return golden_as(call, code_type="CENTER_SIZE")


@mistake("variance-in-target", "it multiplies by the variances, although they are encoded in the target")
def always_applies_the_variances(call: Call) -> Outputs:
    return golden_as(call, applies_variances=True)


@mistake("forward", "its labels start at 0 after the background; Caffe's count the background")
def labels_without_the_background(call: Call) -> Outputs:
    only_if(layer_of(call).background == 0)
    return with_rows(call, lambda rows: rows - np.eye(7)[1])


@mistake("background", "it leaves out class 0; Caffe leaves out background_label_id")
def background_is_zero(call: Call) -> Outputs:
    return golden_as(call, labels=list(range(1, layer_of(call).classes)))


@mistake("on-the-threshold", "it keeps a score that equals confidence_threshold; Caffe drops it")
def keeps_the_threshold(call: Call) -> Outputs:
    below = np.nextafter(np.float32(layer_of(call).suppression.min_score), np.float32(-np.inf))
    return suppressing(call, min_score=float(below))


add_threshold_mistakes(mistake, "confidence-threshold")


@mistake("suppression", "it adds 1 to the sides in the overlaps, as for pixels; Caffe does not")
def overlaps_in_pixels(call: Call) -> Outputs:
    return suppressing(call, pixels=True)


@mistake("suppression", "it suppresses no box")
def never_suppresses(call: Call) -> Outputs:
    return suppressing(call, threshold=np.inf)


@mistake("suppression", "it suppresses as if nms_threshold were {number:g}", usual_thresholds)
def another_threshold(call: Call, threshold: float) -> Outputs:
    return suppressing(call, threshold=threshold)


@mistake("suppression", "its boxes suppress those of other classes too; Caffe takes each class on its own")
def across_the_classes(call: Call) -> Outputs:
    def survivors(rows: Array) -> Array:
        images = [rows[rows[:, 0] == image] for image in np.unique(rows[:, 0])]
        settings = replace(layer_of(call).suppression, top_k=None)
        return np.concatenate([each[np.sort(suppress(each[:, 3:], each[:, 2], settings))] for each in images])

    return with_rows(call, survivors)


@mistake("top-k", "it cuts each class to top_k after suppression, as ONNX's NonMaxSuppression does; Caffe cuts before")
def top_k_after_suppression(call: Call) -> Outputs:
    return suppressing(call, top_k=None, limit=layer_of(call).suppression.top_k)


@mistake("top-k", "it ignores top_k")
def ignores_top_k(call: Call) -> Outputs:
    return suppressing(call, top_k=None)


@mistake("top-k", "it takes each class's best scores as a top_k of {number:g} does", usual_limits)
def another_top_k(call: Call, count: float) -> Outputs:
    return suppressing(call, top_k=int(count))


@mistake("eta", "it keeps the overlap threshold constant; Caffe lowers it by eta")
def ignores_eta(call: Call) -> Outputs:
    return suppressing(call, eta=1.0)


@mistake("keep-top-k", "it keeps keep_top_k rows of each class; Caffe keeps so many of each image")
def keep_top_k_for_each_class(call: Call) -> Outputs:
    return golden_as(call, keep_top_k=None)


@mistake("keep-top-k", "it ignores keep_top_k")
def ignores_keep_top_k(call: Call) -> Outputs:
    return golden_as(call, keep_top_k=None, suppression=replace(layer_of(call).suppression, limit=None))


@mistake("keep-top-k", "it keeps as many rows of an image as a keep_top_k of {number:g} does", usual_limits)
def another_keep_top_k(call: Call, count: float) -> Outputs:
    return golden_as(call, keep_top_k=int(count), suppression=replace(layer_of(call).suppression, limit=int(count)))


@mistake("nothing-found", "its top is empty if nothing is found; Caffe gives rows of -1")
def empty_top(call: Call) -> Outputs:
    tops = golden(call).tops
    only_if(layer_of(call).finds_nothing(tops))
    return Outputs([tops[0][:, :, :0]])
