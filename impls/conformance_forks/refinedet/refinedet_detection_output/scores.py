"""SSD's scores behind a first stage that rules nothing out, and a set in which that stage decides."""

from collections.abc import Iterator

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.refinedet.refinedet_detection_output.definition import DetectionOutput
from conformance_forks.refinedet.refinedet_detection_output.golden import boxes_of
from conformance_forks.selection.scores import around, falling
from conformance_forks.ssd.detection_output.scores import as_bottom, first_boxes, sets_for


def score_sets(layer: DetectionOutput, *bottoms: Array) -> Iterator[tuple[str, dict[int, Array]]]:
    boxes, has_first_stage = boxes_of(layer, bottoms), len(bottoms) > 3
    first_stage = {3: _first_stage(layer, np.ones(layer.priors))} if has_first_stage else {}
    for name, scores in sets_for(layer, boxes):
        yield name, {1: scores, **first_stage}
    if has_first_stage and layer.labels:
        objectness = around(layer.objectness_score, first_boxes(layer, boxes), layer.suppression)
        scores = as_bottom(layer, falling(np.flatnonzero(objectness).tolist(), layer.priors, layer.suppression), 1)
        yield "objectness-near-the-threshold", {1: scores, 3: _first_stage(layer, objectness)}


def _first_stage(layer: DetectionOutput, objectness: Array) -> Array:
    """The fourth bottom, which has the same objectness in each image."""
    return np.resize(np.column_stack([1 - objectness, objectness]), layer.shapes[3]).astype(np.float32)
