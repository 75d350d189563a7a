"""ProposalLayer turns the scores and deltas of a region proposal network into regions (0, xmin, ymin, xmax, ymax).

Each cell (i, j) has A anchors, which are centred on (8 + j * feat_stride, 8 + i * feat_stride). Their sides are 23x12,
then 16x16, then 11x22, each times every one of `scales` in turn. Anchor a has its score in channel A + a of the first
bottom, and its (dx, dy, dw, dh) in the channels from 4 * a of the second. Along each axis:

    centre   = anchor's centre + dx * anchor's side
    side     = exp(dw) * anchor's side
    min, max = centre - side / 2, centre + side / 2, each clipped to the range from 0 to the image's side - 1

The third bottom holds the image's height, width and scale. From here on a side is max - min + 1. Boxes with a side
below 16 * scale are dropped. The best 6000 of the rest are suppressed at an overlap of 0.7, and the best 300 of those
are the top. In TRAIN the numbers are 12000 and 2000. A second top holds the scores.
"""

from collections.abc import Sequence

import numpy as np

from conformance.layers.tolerance import FLT_EPSILON
from conformance.schema.blobs import Array
from conformance_forks.faster_rcnn.proposal.definition import ProposalLayer
from conformance_forks.selection.golden import Leeway, lean, match, part, suppress, their_rows
from conformance_numpy.layers import Pass

BASE_SIDES = np.array([[23, 12], [16, 16], [11, 22]])  # Areas of about 16x16 in the ratios 0.5, 1 and 2, rounded.


def by_anchor(bottom: Array, values: int) -> Array:
    """One row for each anchor, cell by cell."""
    return bottom.transpose(0, 2, 3, 1).reshape(-1, values)


def scores_of(bottom: Array) -> Array:
    return by_anchor(bottom[:, bottom.shape[1] // 2 :], 1)[:, 0]


def anchors_of(layer: ProposalLayer, base_sides: Array = BASE_SIDES) -> tuple[Array, Array]:
    """The centres and the sides of all anchors, as rows of (x, y)."""
    sides = (base_sides[:, None] * np.array(layer.scales)[:, None]).reshape(-1, 2)
    cells = np.indices(layer.shapes[0][2:]).reshape(2, -1)[::-1].T
    return (8 + cells * layer.feat_stride).repeat(len(sides), 0), np.tile(sides, (len(cells), 1))


def decode(centres: Array, sides: Array, deltas: Array) -> Array:
    centres, sides = centres.astype(deltas.dtype), sides.astype(deltas.dtype)
    middle, half = centres + deltas[:, :2] * sides, np.exp(deltas[:, 2:]) * sides / 2
    return np.hstack([middle - half, middle + half])


def clip(boxes: Array, im_info: Array) -> Array:
    return np.maximum(np.minimum(boxes, im_info[0, [1, 0, 1, 0]] - 1), 0)


def select(
    layer: ProposalLayer, boxes: Array, scores: Array, scale: float, leeway: Leeway | None = None
) -> list[Array]:
    """The tops, from the clipped boxes."""
    shorter = (boxes[:, 2:] - boxes[:, :2] + 1).min(axis=1)
    if leeway is not None:
        shorter = lean(shorter, 2 * leeway.box_errors, leeway.chosen)
    large = np.flatnonzero(shorter >= layer.min_size * scale)
    kept = large[suppress(boxes[large], scores[large], layer.suppression, part(leeway, large))]
    return [np.pad(boxes[kept], ((0, 0), (1, 0))), scores[kept, None]][: layer.top_count]


def run(layer: ProposalLayer, scores: Array, deltas: Array, im_info: Array, *unread: Array) -> Pass:
    boxes = clip(decode(*anchors_of(layer), by_anchor(deltas, 4)), im_info)
    return select(layer, boxes, scores_of(scores), im_info[0, 2]), None


def run_like(layer: ProposalLayer, theirs: Sequence[Array], slack: float, *bottoms: Array) -> list[Array]:
    scores, deltas, im_info = scores_of(bottoms[0]), by_anchor(bottoms[1], 4), bottoms[2]
    centres, sides = anchors_of(layer)
    unclipped = decode(centres, sides, deltas)
    shift, half = np.abs(deltas[:, :2]) * sides, np.exp(deltas[:, 2:]) * sides / 2
    errors = 4 * FLT_EPSILON * (np.abs(centres) + shift + half) + slack * (shift + half * np.abs(deltas[:, 2:]))
    errors = np.tile(np.where(np.isfinite(errors), errors, 0), 2)
    errors = (clip(unclipped + errors, im_info) - clip(unclipped - errors, im_info)).max(axis=1)  # 0 beyond the image.
    boxes = clip(unclipped, im_info)
    errors += FLT_EPSILON * boxes.max(axis=1)
    places = match(boxes, errors[:, None] + slack * boxes, their_rows(theirs, 5)[:, 1:], scores)
    return select(layer, boxes, scores, im_info[0, 2], Leeway(places, slack * np.abs(scores), errors))
