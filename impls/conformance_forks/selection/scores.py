"""Scores for given boxes, under which one setting of the selection decides a row and no other setting hides that.

Random scores do not do this: once `keep_top_k` is reached, no threshold and no `top_k` changes a row. A box that is
meant to give no row has the score 0, or a tiny one of its own where even 0 passes.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from conformance.cases.seeded import Stream
from conformance.schema.blobs import Array
from conformance_forks.selection import USUAL_MIN_SCORES, Suppression
from conformance_forks.selection.golden import overlaps

CLOSE_OVERLAPS = "overlaps-near-the-threshold"
CROWDED = "crowded-up-to-top-k"
MANY_APART = "many-boxes-apart"
MARGIN = 0.002  # So far from a threshold lie the values on its two sides, which is well beyond float32's rounding.
_ROWS_WITHOUT_LIMIT = 500
_MOST_ROWS = 2000
_PAIRS = 12
_TRIED_FOR_A_PAIR = 32


def score_sets(boxes: Array, settings: Suppression) -> Iterator[tuple[str, Array]]:
    """A name and a score for each box, for every setting that can decide a row."""
    yield CLOSE_OVERLAPS, falling(pairs(boxes, settings), len(boxes), settings)
    if order := crowd(boxes, settings):
        yield CROWDED, falling(order, len(boxes), settings)
    yield MANY_APART, falling(many_apart(boxes, settings), len(boxes), settings)
    if settings.min_score > -np.inf:
        yield "scores-near-the-threshold", around(settings.min_score, boxes, settings)


def falling(order: Sequence[int], count: int, settings: Suppression) -> Array:
    """Scores with which the boxes in `order` pass the threshold in that order, and any others come after them."""
    scores = _lowest_scores(count, settings)
    floor = min(max(settings.min_score, 0), 0.99)
    scores[list(order)] = np.linspace(1, (1 + floor) / 2, len(order) + 1)[1:]
    return scores


def around(threshold: float, boxes: Array, settings: Suppression) -> Array:
    """Scores of a few boxes that lie apart, just above and just below a threshold and those that people use.

    Only as many of them pass as the limits have room for, so that each has a row or is dropped for its score.
    """
    room = min(_most_rows(settings), settings.top_k or _MOST_ROWS)
    marks = sorted(
        (mark for mark in USUAL_MIN_SCORES if abs(mark - threshold) > 1e-6), key=lambda m: abs(m - threshold)
    )
    rungs = [mark * side for mark in (threshold, *marks) for side in (1 + MARGIN, 1 - MARGIN) if 0 < mark * side < 1]
    chosen = _apart(boxes, settings, min(len(rungs), max(room, 2)))
    scores = _lowest_scores(len(boxes), settings)
    scores[chosen] = rungs[: len(chosen)]
    return scores


def many_apart(boxes: Array, settings: Suppression) -> list[int]:
    """Boxes that would give a few more rows than the limit allows."""
    return _apart(boxes, settings, _most_rows(settings) + 2)


def _apart(boxes: Array, settings: Suppression, count: int) -> list[int]:
    """Up to `count` boxes of which none suppresses another. They overlap as little as that many can."""
    smallest_first, chosen = _by_area(boxes), list[int]()
    for share in (0.25, 0.98):
        groups = _groups(boxes, smallest_first, share * _last_threshold(settings), settings.pixels)
        chosen = [leader for leader, _ in islice(groups, count)]
        if len(chosen) == count:
            break
    return chosen


def crowd(boxes: Array, settings: Suppression) -> list[int]:
    """An order in which the boxes before the last of `top_k` give few rows, and that one and the next give one each.

    Some later boxes give rows too, which tells a larger `top_k` from none. The order is empty if the boxes are too
    few, or lie too far apart to stay within the limit on rows.
    """
    if not settings.top_k or settings.top_k >= len(boxes):
        return []
    groups = _groups(boxes, _by_area(boxes)[::-1], _last_threshold(settings), settings.pixels)
    leaders, followers = list[int](), list[int]()
    while len(leaders) + len(followers) < settings.top_k - 1:
        group = next(groups, None)
        if group is None or len(leaders) >= (settings.limit or _MOST_ROWS) - 2:
            return []
        leaders.append(group[0])
        followers += group[1]
    later = list(islice(groups, (settings.limit or _ROWS_WITHOUT_LIMIT) - len(leaders)))
    tail = [leader for leader, _ in later[:3]]
    for leader, others in later[3:]:
        tail += [leader, *others]
    return [*leaders, *followers][: settings.top_k - 1] + tail[:_MOST_ROWS]


def pairs(boxes: Array, settings: Suppression) -> list[int]:
    """Pairs of boxes whose overlaps lie in turn just above and just below the threshold, as `eta` has lowered it."""
    free, order, threshold = _by_area(boxes), list[int](), settings.threshold
    free = free[np.argsort(Stream("selection/pairs").uniform(len(free)))]
    for number in range(min(_PAIRS, _most_rows(settings) // 2 + 1)):
        if len(free) < 2:
            break
        side = -1 if number % 2 else 1
        threshold = _lowered(threshold, settings)
        shared = overlaps(boxes[free[:_TRIED_FOR_A_PAIR]], boxes[free], settings.pixels)
        gaps = side * (shared - threshold)
        gaps[gaps < MARGIN * threshold] = np.inf
        np.fill_diagonal(gaps, np.inf)
        if np.isinf(gaps).all():
            break
        pair = free[list(np.unravel_index(gaps.argmin(), gaps.shape))]
        order += pair.tolist()
        if side < 0:
            threshold = _lowered(threshold, settings)
        is_clear = overlaps(boxes[pair], boxes[free], settings.pixels).max(axis=0) <= _last_threshold(settings) / 2
        free = free[is_clear & ~np.isin(free, pair)]
    return order


def _groups(boxes: Array, order: Array, threshold: float, pixels: bool) -> Iterator[tuple[int, list[int]]]:
    """Each box that survives if they are visited in this order, with those that it suppresses."""
    while len(order):
        leader, order = order[:1], order[1:]
        is_suppressed = overlaps(boxes[leader], boxes[order], pixels)[0] > threshold
        yield int(leader[0]), order[is_suppressed].tolist()
        order = order[~is_suppressed]


def _by_area(boxes: Array) -> Array:
    """The boxes that have a finite width and height, from the smallest to the largest."""
    sides = boxes[:, 2:] - boxes[:, :2]
    usable = np.flatnonzero(((sides > 0) & np.isfinite(sides)).all(axis=1))
    return usable[np.argsort(sides[usable].prod(axis=1), kind="stable")]


def _lowest_scores(count: int, settings: Suppression) -> Array:
    return np.zeros(count) if settings.min_score >= 0 else np.linspace(1e-5, 1e-4, count)


def _most_rows(settings: Suppression) -> int:
    return min(settings.limit or _ROWS_WITHOUT_LIMIT, _MOST_ROWS)


def _lowered(threshold: float, settings: Suppression) -> float:
    """The overlap threshold after one more box is kept."""
    return threshold * settings.eta if threshold > 0.5 else threshold


def _last_threshold(settings: Suppression) -> float:
    """The overlap threshold after as many boxes are kept as can be."""
    threshold = settings.threshold
    for _ in range(_most_rows(settings)):
        threshold = _lowered(threshold, settings)
    return threshold
