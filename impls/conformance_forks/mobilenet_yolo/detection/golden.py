"""How both detectors decode their boxes and choose their rows."""

from collections.abc import Sequence

import numpy as np

from conformance.layers.tolerance import FLT_EPSILON
from conformance.schema.blobs import Array
from conformance_forks.mobilenet_yolo.detection.definition import Detector
from conformance_forks.selection.golden import Leeway, match, suppress, their_rows


def sigmoid(x: Array) -> Array:
    return 1 / (1 + np.exp(-x))


def decode(layer: Detector, bottoms: Sequence[Array]) -> tuple[Array, Array]:
    """For every anchor of every cell, image and bottom: its box, and its logits."""
    all_boxes, all_logits = [], []
    for index, head in enumerate(layer.heads):
        logits = layer.logits(index, bottoms[index])
        grid = np.array(logits.shape[2:0:-1], logits.dtype)
        cells = np.indices(logits.shape[1:3], logits.dtype)[::-1].transpose(1, 2, 0)[:, :, None]
        centres = (cells + sigmoid(logits[..., :2])) / grid
        sides = np.exp(logits[..., 2:4]) * np.array(head.anchors, logits.dtype) / (grid * head.stride)
        all_boxes.append(np.concatenate([centres - sides / 2, centres + sides / 2], axis=4).reshape(-1, 4))
        all_logits.append(logits.reshape(-1, logits.shape[4]))
    return np.concatenate(all_boxes), np.concatenate(all_logits)


def rows_of(boxes: Array, scores: Array, box: Array, label: Array) -> Array:
    """The rows of some pairs of a box and a class."""
    return np.column_stack([np.zeros(len(box)), label + 1, scores[box, label], boxes[box]]).astype(boxes.dtype)


def candidates(layer: Detector, boxes: Array, scores: Array) -> Array:
    """The rows that pass the confidence threshold. `scores` has a column for each class."""
    passes = scores > layer.suppression.min_score
    if layer.best_class_only:
        passes &= np.arange(layer.classes) == scores.argmax(axis=1)[:, None]
    return rows_of(boxes, scores, *np.nonzero(passes))


def top_of(layer: Detector, rows: Array, leeway: Leeway | None = None) -> Array:
    """The candidates that survive the suppression or, if there are none, a row of -1 for each image."""
    rows = rows[suppress(rows[:, 3:], rows[:, 2], layer.suppression, leeway)]
    if not len(rows):
        rows = np.full((layer.grids[0][0], 7), -1, rows.dtype)
        rows[:, 0] = np.arange(len(rows))
    return rows[None, None]


def top_like(
    layer: Detector, theirs: Sequence[Array], slack: float, boxes: Array, logits: Array, scores: Array, gains: Array
) -> Array:
    """The top with the port's choices. `gains` is each score's relative error per relative error of the logits."""
    errors = FLT_EPSILON * (4 + (8 + layer.softmax_steps) * scores) + slack * gains * scores
    may_pass = scores + errors > layer.suppression.min_score
    if layer.best_class_only:
        may_pass &= scores + errors >= (scores - errors).max(axis=1, keepdims=True)
    box, label = np.nonzero(may_pass)
    rows, score_errors = rows_of(boxes, scores, box, label), errors[box, label]

    sides = rows[:, 5:] - rows[:, 3:5]
    growths, smallest_grid = np.abs(logits[box, 2:4]), min(min(grid[2:]) for grid in layer.grids)
    box_errors = (4 * FLT_EPSILON * (1 + sides) + slack * (sides * growths / 2 + 0.25 / smallest_grid)).max(axis=1)
    row_errors = np.column_stack([np.zeros((len(rows), 2)), score_errors, *[box_errors] * 4])
    row_errors[:, 2:] += slack * np.abs(rows[:, 2:])
    found = their_rows(theirs, 7)
    leeway = Leeway(match(rows, row_errors, found[found[:, 1] != -1], rows[:, 2]), score_errors, box_errors)
    if not layer.best_class_only:
        return top_of(layer, rows, leeway)
    order = np.lexsort((-rows[:, 2], leeway.places, box))  # Of a box's classes that nearly tie, the port's is first.
    firsts = order[np.unique(box[order], return_index=True)[1]]
    return top_of(layer, rows[firsts], leeway[firsts])
