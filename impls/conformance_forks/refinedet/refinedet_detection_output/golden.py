"""DetectionOutput in RefineDet is SSD's after a first stage, whose scores and offsets are two further bottoms.

    scores = (1, 0, 0, ...) for a prior whose second score of the first stage is below `objectness_score`
    boxes  = decode(offsets, decode(first offsets, priors)), with the priors' variances both times

The score 1 goes to class 0 whichever class is the background, and the scores 0 pass a threshold below 0.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.refinedet.refinedet_detection_output.definition import DetectionOutput
from conformance_forks.ssd.detection_output.golden import decode, leeway_of, select
from conformance_numpy.layers import Pass


def run(layer: DetectionOutput, *bottoms: Array) -> Pass:
    return [select(layer, boxes_of(layer, bottoms), scores_of(layer, bottoms))], None


def run_like(layer: DetectionOutput, theirs: Sequence[Array], slack: float, *bottoms: Array) -> list[Array]:
    """A prior whose objectness is within the slack of the threshold may give rows or none."""
    boxes, scores, doubtful = boxes_of(layer, bottoms), scores_of(layer, bottoms), None
    if len(bottoms) > 3 and layer.background == 0 and layer.suppression.min_score >= 0:  # Else it always gives some.
        objectness = layer.read_objectness(bottoms[3])
        near = np.abs(objectness - layer.objectness_score) < slack * np.abs(objectness)
        scores, doubtful = np.where(near, layer.read_scores(bottoms[1]), scores), np.broadcast_to(near, scores.shape)
    leeway = leeway_of(layer, boxes, scores, theirs, slack, bottoms)
    return [select(layer, boxes, scores, replace(leeway, doubtful=doubtful))]


def boxes_of(layer: DetectionOutput, bottoms: Sequence[Array]) -> Array:
    priors, variances = layer.read_priors(bottoms[2])
    if layer.refines:
        priors = decode(layer, layer.read_offsets(bottoms[4]), priors, variances)
    return decode(layer, layer.read_offsets(bottoms[0]), priors, variances)


def scores_of(layer: DetectionOutput, bottoms: Sequence[Array]) -> Array:
    scores = layer.read_scores(bottoms[1])
    if len(bottoms) == 3:
        return scores
    return np.where(layer.read_objectness(bottoms[3]) < layer.objectness_score, np.arange(layer.classes) == 0, scores)
