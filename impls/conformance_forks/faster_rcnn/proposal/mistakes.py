"""The known mistakes of ProposalLayer."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance import Call, Outputs
from conformance.schema.blobs import Array
from conformance_forks.faster_rcnn.proposal.definition import SUPPRESSIONS
from conformance_forks.faster_rcnn.proposal.golden import anchors_of, by_anchor, clip, decode, scores_of, select
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of
from conformance_numpy.mistakes.answers import golden_on
from conformance_numpy.mistakes.fitting import usual

mistake = Mistakes("rpn.proposal_layer.ProposalLayer", "proposal")


def _boxes(call: Call, anchors: tuple[Array, Array] | None = None) -> Array:
    return decode(*(anchors or anchors_of(layer_of(call))), by_anchor(call.bottoms[1], 4))


def _selected(call: Call, boxes: Array) -> Outputs:
    return Outputs(select(layer_of(call), boxes, scores_of(call.bottoms[0]), call.bottoms[2][0, 2]))


def _clipped(call: Call, boxes: Array) -> Outputs:
    return _selected(call, clip(boxes, call.bottoms[2]))


def _suppressing(call: Call, **changes: Any) -> Outputs:
    return golden_as(call, suppression=replace(layer_of(call).suppression, **changes))


@mistake("forward", "it ranks by the first half of the scores, which are the background's; Caffe reads the second")
def background_scores(call: Call) -> Outputs:
    return golden_on(call, np.roll(call.bottoms[0], call.bottoms[0].shape[1] // 2, axis=1))


@mistake("forward", "it takes 1 off xmax and ymax, as Detectron does; Caffe takes the centre plus half the side")
def shortens_the_far_corner(call: Call) -> Outputs:
    return _clipped(call, _boxes(call) - np.array([0, 0, 1, 1], np.float32))


@mistake("forward", "its anchors are centred 7.5 pixels into a cell; Caffe decodes around 8")
def centres_between_pixels(call: Call) -> Outputs:
    return _clipped(call, _boxes(call) - 0.5)


@mistake("forward", "its anchors have the exact ratios; Caffe rounds them to 23x12 and 11x22 before it scales them")
def exact_ratios(call: Call) -> Outputs:
    sides = 16 * np.sqrt([[2.0, 0.5], [1.0, 1.0], [0.5, 2.0]])
    return _clipped(call, _boxes(call, anchors_of(layer_of(call), sides)))


@mistake("forward", "it lists a cell's anchors scale by scale; Caffe lists them ratio by ratio")
def anchors_by_scale(call: Call) -> Outputs:
    centres, sides = anchors_of(layer_of(call))
    sides = sides.reshape(-1, 3, len(layer_of(call).scales), 2).swapaxes(1, 2).reshape(-1, 2)
    return _clipped(call, _boxes(call, (centres, sides)))


@mistake("forward", "it clips boxes to the image's width and height; Caffe clips to 1 less")
def clips_to_the_size(call: Call) -> Outputs:
    return _selected(call, clip(_boxes(call), call.bottoms[2] + 1))


@mistake("forward", "it reads im_info as width and height; Caffe reads the height first")
def width_first(call: Call) -> Outputs:
    im_info = call.bottoms[2].copy()
    im_info[:, :2] = im_info[:, [1, 0]]
    return golden_on(call, im_info, index=2)


@mistake("forward", "it keeps small boxes; Caffe drops those with a side below 16 times the image's scale")
def keeps_small_boxes(call: Call) -> Outputs:
    return golden_as(call, min_size=0.0)


@mistake("forward", "its overlaps take xmax - xmin for a width, as torchvision's and ONNX's do; Caffe adds 1")
def overlaps_without_the_last_pixel(call: Call) -> Outputs:
    return _suppressing(call, pixels=False)


@mistake("forward", "it suppresses at an overlap of {number:g}; Caffe does at 0.7", fit=usual(0.5, 0.3, 0.6))
def another_threshold(call: Call, threshold: float) -> Outputs:
    return _suppressing(call, threshold=threshold)


@mistake("grid", "it places the cells 16 pixels apart; Caffe reads feat_stride")
def fixed_stride(call: Call) -> Outputs:
    return golden_as(call, feat_stride=16.0)


@mistake("image-scale", "its least side is 16 pixels; Caffe multiplies that by the scale in im_info")
def unscaled_least_side(call: Call) -> Outputs:
    im_info = call.bottoms[2].copy()
    im_info[:, 2] = 1
    return golden_on(call, im_info, index=2)


@mistake("many-boxes", "it has the limits of the other phase; Caffe keeps 300 boxes in TEST and 2000 in TRAIN")
def limits_of_the_other_phase(call: Call) -> Outputs:
    return golden_as(call, suppression=SUPPRESSIONS["TRAIN" if call.definition.phase == "TEST" else "TEST"])
