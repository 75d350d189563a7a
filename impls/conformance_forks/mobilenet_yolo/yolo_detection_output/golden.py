"""YoloDetectionOutput turns grids of boxes into rows of (0, class + 1, score, xmin, ymin, xmax, ymax).

It reads the first two bottoms, and of each only as many rows as it has columns, W. The channels hold (tx, ty, tw, th,
objectness, each class) for one anchor after another, and both bottoms have the same `biases`. In column j, and alike
for y:

    centre = (j + sigmoid(tx)) / W
    width  = exp(tw) * the anchor's width / W
    score  = sigmoid(objectness) * the largest value of the softmax over the classes

Each box whose score reaches confidence_threshold is a candidate. By falling score, a candidate is dropped if its
overlap with one that is kept reaches nms_threshold, whatever their classes and images. Boxes are not clipped. If
nothing is found, each image has a row of its index and six times -1.
"""

from collections.abc import Sequence

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.detection.golden import candidates, decode, sigmoid, top_like, top_of
from conformance_forks.mobilenet_yolo.yolo_detection_output.definition import YoloDetectionOutput
from conformance_numpy.layers import Pass


def softmax(classes: Array) -> Array:
    powers = np.exp(classes - classes.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def scores_of(logits: Array) -> Array:
    return sigmoid(logits[:, 4:5]) * softmax(logits[:, 5:])


def run(layer: YoloDetectionOutput, *bottoms: Array) -> Pass:
    boxes, logits = decode(layer, bottoms)
    return [top_of(layer, candidates(layer, boxes, scores_of(logits)))], None


def run_like(layer: YoloDetectionOutput, theirs: Sequence[Array], slack: float, *bottoms: Array) -> list[Array]:
    boxes, logits = decode(layer, bottoms)
    objectness, sizes, shares = logits[:, 4:5], np.abs(logits[:, 5:]), softmax(logits[:, 5:])
    # A share moves by 1 - share with its own logit, and by each other class's share with that one's.
    gains = sizes * (1 - 2 * shares) + (sizes * shares).sum(axis=1, keepdims=True)
    gains += np.abs(objectness) * sigmoid(-objectness)
    return [top_like(layer, theirs, slack, boxes, logits, scores_of(logits), gains)]
