"""DetectionOutput moves the priors by their offsets, and keeps the best boxes of each class that do not overlap.

With d = variance * offset, or the offset alone under `variance_encoded_in_target`, and the prior's side in x and y:

    CORNER       box = prior + d
    CORNER_SIZE  box = prior + d * side
    CENTER_SIZE  centre = the prior's + d[:2] * side, and the box's side = exp(d[2:]) * side

In each image and each class but the background, the `top_k` best scores above `confidence_threshold` go through greedy
non-maximum suppression. Of all that survive in an image, the `keep_top_k` best stay. Each gives a row

    (image, label, score, xmin, ymin, xmax, ymax)

and the rows are ordered by image, label and falling score. If the whole batch has none, each image gets the row
(image, -1, -1, -1, -1, -1, -1). Of equal scores, the first goes first. Caffe leaves that to chance under `keep_top_k`.
"""

from collections.abc import Sequence

import numpy as np

from conformance.layers.tolerance import FLT_EPSILON
from conformance.schema.blobs import Array
from conformance_forks.selection.golden import Leeway, best, match, part, suppress, their_rows
from conformance_forks.ssd.detection_output.definition import DetectionOutput
from conformance_numpy.layers import Pass


def run(layer: DetectionOutput, offsets: Array, scores: Array, priors: Array, *image: Array) -> Pass:
    boxes = decode(layer, layer.read_offsets(offsets), *layer.read_priors(priors))
    return [select(layer, boxes, layer.read_scores(scores))], None


def run_like(layer: DetectionOutput, theirs: Sequence[Array], slack: float, *bottoms: Array) -> list[Array]:
    boxes = decode(layer, layer.read_offsets(bottoms[0]), *layer.read_priors(bottoms[2]))
    scores = layer.read_scores(bottoms[1])
    return [select(layer, boxes, scores, leeway_of(layer, boxes, scores, theirs, slack, bottoms))]


def decode(layer: DetectionOutput, offsets: Array, priors: Array, variances: Array) -> Array:
    """The boxes, as (images, priors, classes of boxes, 4)."""
    moves = variances * offsets if layer.applies_variances else offsets
    low, high = priors[..., :2], priors[..., 2:]
    if layer.code_type == "CORNER":
        return priors + moves
    if layer.code_type == "CORNER_SIZE":
        return priors + moves * np.tile(high - low, 2)
    centre = moves[..., :2] * (high - low) + (low + high) / 2
    side = np.exp(moves[..., 2:]) * (high - low)
    return np.concatenate([centre - side / 2, centre + side / 2], axis=-1)


def select(layer: DetectionOutput, boxes: Array, scores: Array, leeway: Leeway | None = None) -> Array:
    """The top, from scores of shape (images, priors, classes)."""
    boxes = np.broadcast_to(boxes, (*scores.shape, 4))
    rows = []
    for image in range(layer.images):
        survivors = []
        for label in layer.labels:
            group = (image, slice(None), label)
            kept = suppress(boxes[group], scores[group], layer.suppression, part(leeway, group))
            survivors += [(image, prior, label) for prior in kept.tolist()]
        where = tuple(np.array(survivors, int).reshape(-1, 3).T)
        staying = best(scores[where], layer.keep_top_k, part(leeway, where))
        rows.append(np.column_stack([where[0], where[2], scores[where], shown(layer, boxes[where])])[staying])
    top = np.concatenate(rows)
    if not len(top):
        marks = range(layer.images) if layer.marks_each_image else [-1]
        top = np.array([[mark] + [-1] * 6 for mark in marks])
    return top.astype(scores.dtype)[None, None]


def shown(layer: DetectionOutput, boxes: Array) -> Array:
    """The boxes as the top holds them."""
    return boxes.clip(0, 1) if layer.clips else boxes


def leeway_of(
    layer: DetectionOutput, boxes: Array, scores: Array, theirs: Sequence[Array], slack: float, bottoms: Sequence[Array]
) -> Leeway:
    """Which candidates a port's rows stand for. The scores are only copied, so they have no rounding of their own."""
    boxes, rows = np.broadcast_to(boxes, (*scores.shape, 4)), their_rows(theirs, 7)
    box_errors = np.broadcast_to((16 * FLT_EPSILON + 2 * slack) * layer.term_sizes(bottoms), scores.shape)
    leeway = Leeway(np.full(scores.shape, np.inf), slack * np.abs(scores), box_errors)
    may_pass = np.fmax(scores, scores + leeway.score_errors) > layer.suppression.min_score
    for image, label in np.ndindex(layer.images, layer.classes):
        of_group = rows[(np.rint(rows[:, 0]) == image) & (np.rint(rows[:, 1]) == label), 2:]
        if len(of_group):
            where = (image, np.flatnonzero(may_pass[image, :, label]), label)
            own = np.column_stack([scores[where], shown(layer, boxes[where])])
            errors = np.column_stack([leeway.score_errors[where], *[box_errors[where]] * 4])
            leeway.places[where] = match(own, errors, of_group, scores[where])
    return leeway
