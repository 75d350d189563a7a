"""Yolov3DetectionOutput turns grids of boxes into rows of (0, class + 1, score, xmin, ymin, xmax, ymax).

The channels of a bottom hold (tx, ty, tw, th, objectness, each class) for one anchor after another. Each bottom takes
its share of `mask`, whose entries pick pairs from `biases`. In column j of a grid that is W wide, and alike for y:

    centre = (j + sigmoid(tx)) / W
    width  = exp(tw) * the anchor's width / (W * the bottom's anchors_scale)
    score  = sigmoid(objectness) * sigmoid(class)

Each class whose score exceeds confidence_threshold is a candidate. By falling score, a candidate is dropped if its
overlap with one that is kept reaches nms_threshold, whatever their classes and images. So a box keeps only its best
class. Boxes are not clipped. If nothing is found, each image has a row of its index and six times -1.
"""

from collections.abc import Sequence

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.detection.golden import candidates, decode, sigmoid, top_like, top_of
from conformance_forks.mobilenet_yolo.yolov3_detection_output.definition import Yolov3DetectionOutput
from conformance_numpy.layers import Pass


def scores_of(logits: Array) -> Array:
    return sigmoid(logits[:, 4:5]) * sigmoid(logits[:, 5:])


def run(layer: Yolov3DetectionOutput, *bottoms: Array) -> Pass:
    boxes, logits = decode(layer, bottoms)
    return [top_of(layer, candidates(layer, boxes, scores_of(logits)))], None


def run_like(layer: Yolov3DetectionOutput, theirs: Sequence[Array], slack: float, *bottoms: Array) -> list[Array]:
    boxes, logits = decode(layer, bottoms)
    gains = np.abs(logits) * sigmoid(-logits)
    return [top_like(layer, theirs, slack, boxes, logits, scores_of(logits), gains[:, 4:5] + gains[:, 5:])]
