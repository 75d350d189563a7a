"""DetectionOutput in RefineDet is SSD's after a first stage, whose scores and offsets are two further bottoms.

    scores = (1, 0, 0, ...) for a prior whose second score of the first stage is below `objectness_score`
    boxes  = decode(offsets, decode(first offsets, priors)), with the priors' variances both times

The score 1 goes to class 0 whichever class is the background, and the scores 0 pass a threshold below 0.
"""

from collections.abc import Sequence

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.refinedet.refinedet_detection_output.definition import DetectionOutput
from conformance_forks.selection.golden import lean
from conformance_forks.ssd.detection_output.golden import decode, leeway_of, select
from conformance_numpy.layers import Pass


def run(layer: DetectionOutput, *bottoms: Array) -> Pass:
    return [select(layer, boxes_of(layer, bottoms), scores_of(layer, bottoms))], None


def run_like(layer: DetectionOutput, theirs: Sequence[Array], slack: float, *bottoms: Array) -> list[Array]:
    """A prior whose objectness is within the slack of the threshold counts if the port has a row of it."""
    boxes = boxes_of(layer, bottoms)
    leeway = leeway_of(layer, boxes, scores_of(layer, bottoms, slack, np.array(True)), theirs, slack, bottoms)
    return [select(layer, boxes, scores_of(layer, bottoms, slack, leeway.chosen.any(axis=2, keepdims=True)), leeway)]


def boxes_of(layer: DetectionOutput, bottoms: Sequence[Array]) -> Array:
    priors, variances = layer.read_priors(bottoms[2])
    if layer.refines:
        priors = decode(layer, layer.read_offsets(bottoms[4]), priors, variances)
    return decode(layer, layer.read_offsets(bottoms[0]), priors, variances)


def scores_of(layer: DetectionOutput, bottoms: Sequence[Array], slack: float = 0, chosen: Array | None = None) -> Array:
    scores = layer.read_scores(bottoms[1])
    if len(bottoms) == 3:
        return scores
    objectness = layer.read_objectness(bottoms[3])
    if chosen is not None:
        objectness = lean(objectness, slack * np.abs(objectness), chosen)
    return np.where(objectness < layer.objectness_score, np.arange(layer.classes) == 0, scores)
