"""Greedy non-maximum suppression, and the same with the choices that rounding decides made as a port made them.

Boxes are rows of (xmin, ymin, xmax, ymax). Of equal scores, the one with the lower index goes first.

Each function takes a `Leeway` or None, so that a layer's `run` and `run_like` are one code path:

    leeway = Leeway(match(rows, row_errors, their_rows(theirs, 7), scores), score_errors, box_errors)
    return [rows[suppress(boxes, scores, settings, leeway)]]

A leeway only chooses among the answers that its errors allow. So whatever the port gave, and however badly its rows
were matched, the result is one that Caffe could have given.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.selection import Suppression

_BLOCK = 128  # So many candidates have their overlaps computed at once.


@dataclass(frozen=True)
class Leeway:
    """For each candidate, what a port did with it and how far rounding can move it. It is indexed like an array."""

    places: Array  # The port's row that holds the candidate, or infinity.
    score_errors: Array
    box_errors: Array  # The largest error of a coordinate, which must include the rounding of that coordinate.
    doubtful: Array | None = None  # Whether rounding decides that it is a candidate at all. None if it never does.

    def __getitem__(self, index: Any) -> "Leeway":
        doubtful = None if self.doubtful is None else self.doubtful[index]
        return Leeway(self.places[index], self.score_errors[index], self.box_errors[index], doubtful)

    @property
    def chosen(self) -> Array:
        """Whether the port has kept each candidate."""
        return np.isfinite(self.places)

    @property
    def dispensable(self) -> Array:
        """Whether each candidate gives no row in any case. It may still have used up one of the `top_k` places."""
        return np.zeros_like(self.chosen) if self.doubtful is None else self.doubtful & ~self.chosen


def part(leeway: Leeway | None, index: Any) -> Leeway | None:
    """The leeway of some of the candidates, if there is any."""
    return None if leeway is None else leeway[index]


def their_rows(theirs: Sequence[Array], width: int) -> Array:
    """A port's first top as rows of `width` values. There are none if it cannot be read so."""
    values = np.asarray(theirs[0] if len(theirs) else [], np.float64)
    return values.reshape(-1, width) if values.size % width == 0 else np.zeros((0, width))


def match(rows: Array, errors: Array, theirs: Array, scores: Array) -> Array:
    """The `places` of candidates whose rows in the top would be `rows`, each value give or take `errors`.

    Each of the port's rows takes the nearest candidate that is still free, or the best of several that are about as
    near. Whether it is near enough is left to the comparison of the tops.
    """
    places = np.full(len(rows), np.inf)
    columns = rows.T.astype(np.float64, order="C")
    units = np.maximum(_finite(np.broadcast_to(errors, rows.shape)), 1e-7 * _finite(np.abs(rows)) + 1e-30).T
    for place, row in enumerate(theirs[: len(rows), :, None]):
        same = (columns == row) | (np.isnan(columns) & np.isnan(row))
        distances = np.where(same, 0, np.abs(columns - row) / units).max(axis=0)
        free = np.flatnonzero(np.isinf(places) & np.isfinite(distances))
        if free.size:
            nearest = distances[free].min()
            near = free[distances[free] <= max(nearest, min(4 * nearest, 1))]
            places[near[scores[near].argmax()]] = place
    return places


def lean(values: Array, errors: Array, chosen: Array) -> Array:
    """Values that must reach a threshold: raised by their errors where the port kept the candidate, else lowered."""
    return values + np.where(chosen, 1, -1) * _finite(errors)


def ranking(scores: Array, leeway: Leeway | None = None) -> Array:
    """The indices by falling score. The port's candidates win near-ties, and stand in its order where they can."""
    if leeway is None:
        return np.argsort(-scores, kind="stable")
    lowest, highest = _score_range(scores, leeway)
    theirs = np.argsort(leeway.places)[: np.count_nonzero(leeway.chosen)]
    leaning = lowest.copy()
    leaning[theirs] = np.maximum(np.minimum.accumulate(highest[theirs]), lowest[theirs])
    return np.lexsort((leeway.places, -leaning))


def best(scores: Array, count: int | None, leeway: Leeway | None = None, spare: Array | None = None) -> Array:
    """The indices of the `count` highest scores, in ascending order. None stands for all.

    Where near-ties decide, the port's candidates go first, and then those marked as `spare`, which add no row.
    """
    if count is None or count >= len(scores) or count == 0:
        return np.arange(len(scores))[:count]
    if leeway is None:
        return np.sort(ranking(scores)[:count])
    lowest, highest = _score_range(scores, leeway)
    certain, possible = lowest > np.sort(highest)[-count - 1], highest >= np.sort(lowest)[-count]
    harmless = leeway.dispensable if spare is None else leeway.dispensable | spare
    return np.sort(np.lexsort((-scores, ~harmless, ~leeway.chosen, ~possible, ~certain))[:count])


def overlaps(first: Array, second: Array, pixels: bool = False, margin: Array | None = None) -> Array:
    """The intersection over the union of each first box with each second one, and 0 where they do not meet.

    `margin` is added to the sides of each intersection, which still cannot outgrow the union.
    """
    a, b, one = first.T[:, :, None], np.ascontiguousarray(second.T), int(pixels)
    width = np.minimum(a[2], b[2]) - np.maximum(a[0], b[0]) + one
    height = np.minimum(a[3], b[3]) - np.maximum(a[1], b[1]) + one
    if margin is not None:
        width, height = width + margin, height + margin
    a_area, b_area = ((xmax - xmin + one) * (ymax - ymin + one) for xmin, ymin, xmax, ymax in (a, b))
    shared = width * height
    union = a_area + b_area - shared
    if margin is not None:
        union = np.maximum(union, shared)
    return np.where((width > 0) & (height > 0), shared / union, 0)


def suppress(boxes: Array, scores: Array, settings: Suppression, leeway: Leeway | None = None) -> Array:
    """The indices of the boxes that are kept, by falling score."""
    leaning = scores if leeway is None else lean(scores, leeway.score_errors, leeway.chosen)
    passing = np.flatnonzero(leaning > settings.min_score)
    order = passing[ranking(scores[passing], part(leeway, passing))]
    if leeway is None:
        order = order[: settings.top_k]
        return order[_visit(boxes[order], settings, None)]
    if settings.top_k is not None and settings.top_k < len(order):
        spare = ~_visit(boxes[order], settings, leeway[order], only_theirs=True)
        order = order[best(scores[order], settings.top_k, leeway[order], spare)]
    order = order[~leeway[order].dispensable]
    return order[_visit(boxes[order], settings, leeway[order])]


def _visit(boxes: Array, settings: Suppression, leeway: Leeway | None, only_theirs: bool = False) -> Array:
    """Whether each of the sorted boxes is kept. With `only_theirs`, no box but the port's has an effect on others."""

    def between(earlier: Array, later: Array) -> Array:
        margin = None
        if leeway is not None:
            errors = _finite(leeway.box_errors)
            margin = (errors[earlier, None] + errors[later]) * np.where(leeway.chosen[later], -1, 1)
        return overlaps(boxes[earlier], boxes[later], settings.pixels, margin)

    kept, effective = np.zeros(len(boxes), bool), list[int]()
    threshold = np.float32(settings.threshold)
    for start in range(0, len(boxes), _BLOCK):
        block = np.arange(start, min(start + _BLOCK, len(boxes)))
        worst = between(np.array(effective, int), block).max(axis=0, initial=-np.inf)
        within = between(block, block)
        for i in range(len(block)):
            if len(effective) == settings.limit:
                return kept
            if not (worst[i] < threshold if settings.inclusive else worst[i] <= threshold):
                continue
            kept[start + i] = True
            if only_theirs and leeway is not None and np.isinf(leeway.places[start + i]):
                continue
            effective.append(start + i)
            np.maximum(worst, within[i], out=worst)
            if threshold > 0.5:
                threshold *= np.float32(settings.eta)
    return kept


def _score_range(scores: Array, leeway: Leeway) -> tuple[Array, Array]:
    errors = _finite(leeway.score_errors).astype(np.float64)
    return np.where(leeway.dispensable, -np.inf, scores - errors), scores + errors


def _finite(errors: Array) -> Array:
    """An infinite value has no rounding."""
    return np.where(np.isfinite(errors), errors, 0)
