"""The scores under which each setting of DetectionOutput decides a row. Only the first image gets any."""

from collections.abc import Iterator

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.selection import scores as selection
from conformance_forks.ssd.detection_output.definition import DetectionOutput
from conformance_forks.ssd.detection_output.golden import decode


def score_sets(layer: DetectionOutput, *bottoms: Array) -> Iterator[tuple[str, dict[int, Array]]]:
    boxes = decode(layer, layer.read_offsets(bottoms[0]), *layer.read_priors(bottoms[2]))
    for name, scores in sets_for(layer, boxes):
        yield name, {1: scores}


def sets_for(layer: DetectionOutput, boxes: Array) -> Iterator[tuple[str, Array]]:
    """The second bottom for decoded boxes. It takes all classes to reach `keep_top_k`, and one to show the rest."""
    if not layer.labels:
        return
    for name, scores in selection.score_sets(first_boxes(layer, boxes), layer.suppression):
        yield name, as_bottom(layer, scores, len(layer.labels) if name == selection.MANY_APART else 1)


def first_boxes(layer: DetectionOutput, boxes: Array) -> Array:
    """Those of the first image and the first class."""
    return boxes[0, :, 0 if layer.shared else layer.labels[0]]


def as_bottom(layer: DetectionOutput, scores: Array, classes: int) -> Array:
    """The scores for so many classes of the first image, each a little below the one before. All others are tiny."""
    bottom = np.zeros(layer.shapes[1], np.float32)
    by_class = layer.read_scores(bottom)
    if layer.suppression.min_score < 0:  # They pass, and so they should not tie.
        by_class[...] = np.linspace(1e-7, 1e-6, by_class.size).reshape(by_class.shape)
    by_class[0][:, layer.labels[:classes]] = scores[:, None] * np.linspace(1, 0.997, classes)
    return bottom
