"""Greedy non-maximum suppression of many groups of boxes, by ONNX's NonMaxSuppression."""

import numpy as np

from conformance import Unsupported
from conformance_forks.selection import Suppression
from conformance_onnx.graph import Graph, Value

_ALL = 2**31 - 1
_MOST_STEPS = 256  # Each step by which `eta` lowers the threshold adds some twenty nodes.


def suppress(g: Graph, boxes: Value, scores: Value, settings: Suppression) -> tuple[Value, Value]:
    """The group and the index of each box that is kept, by group and then by falling score.

    `boxes` are (groups, n, 4) as (xmin, ymin, xmax, ymax), and `scores` are (groups, n). Both sizes may be free.
    """
    if settings.top_k is None:
        return suppress_all(g, boxes, scores, settings)
    scores, order = best(g, scores, settings.top_k)
    groups, ranks = suppress_all(g, g.GatherND(boxes, g.Unsqueeze(order, [2]), batch_dims=1), scores, settings)
    return groups, pick(g, order, groups, ranks)


def best(g: Graph, scores: Value, count: int) -> tuple[Value, Value]:
    """The `count` highest scores along the last axis, or all if there are fewer, and their indices. NaN comes last."""
    if not g.inference:
        scores = g.Where(g.IsNaN(scores), -np.inf, scores)
    values, indices = g.nodes("TopK", 2, scores, g.Min(g.Shape(scores, start=-1), [max(count, 1)]))
    return values, indices


def pick(g: Graph, values: Value, groups: Value, indices: Value) -> Value:
    """`values[groups, indices]`, which may be empty."""
    return g.GatherND(values, g.Concat(g.Unsqueeze(groups, [1]), g.Unsqueeze(indices, [1]), axis=1))


def suppress_all(g: Graph, boxes: Value, scores: Value, settings: Suppression) -> tuple[Value, Value]:
    """`suppress` for a caller that has already taken the `best`."""
    low, high = g.nodes("Split", 2, boxes, axis=2, num_outputs=2)
    high = g.Max(low, high + 1.0 if settings.pixels else high)  # The operator would turn an inverted box around.
    limit = _ALL if settings.limit is None else settings.limit
    if settings.top_k is not None:
        limit = min(limit, settings.top_k)

    thresholds = [np.float32(settings.threshold)]
    while settings.eta < 1 and thresholds[-1] > 0.5 and len(thresholds) <= limit:
        thresholds.append(thresholds[-1] * np.float32(settings.eta))
        if len(thresholds) > _MOST_STEPS:
            raise Unsupported(f"an eta of {settings.eta:g} lowers the threshold more than {_MOST_STEPS} times")
    if settings.inclusive:
        thresholds = [np.nextafter(threshold, np.float32(-np.inf)) for threshold in thresholds]
    if len(thresholds) > 1:
        high, scores = _take_first(g, low, high, scores, thresholds, settings.min_score)
    if thresholds[-1] < 0:  # Even boxes that do not meet suppress each other.
        limit = min(limit, 1)

    last = float(np.clip(thresholds[-1], 0, 1))
    corners, scores = g.Concat(low, high, axis=2), g.Unsqueeze(scores, [1])
    kept = g.NonMaxSuppression(corners, scores, [limit], [last], [float(settings.min_score)])
    return g.Gather(kept, 0, axis=1), g.Gather(kept, 2, axis=1)


def _take_first(
    g: Graph, low: Value, high: Value, scores: Value, thresholds: list[np.float32], min_score: float
) -> tuple[Value, Value]:
    """Choose one box at a time while the threshold falls, which the operator cannot do.

    The chosen boxes shrink to points, so that it keeps them all, and those that they suppress lose their scores.
    """

    def area(sides: Value) -> Value:
        return g.ReduceProd(sides, [2], keepdims=0)

    areas, positions = area(high - low), g.Range(0, scores.size(1), 1)
    passing = scores > float(min_score)
    free, worst = passing, g.constant(0.0)
    taken = passing & ~passing
    for threshold in thresholds[1:]:
        first = g.ArgMax(g.Where(free, scores, -np.inf), axis=1)
        its_low, its_high = (g.GatherND(ends, g.Unsqueeze(first, [2]), batch_dims=1) for ends in (low, high))
        shared = area(g.Relu(g.Min(high, its_high) - g.Max(low, its_low)))
        worst = g.Max(worst, g.Where(shared > 0.0, shared / (areas + area(its_high - its_low) - shared), 0.0))
        taken = taken | (free & g.Equal(positions, first))
        free = free & ~taken & (worst <= float(threshold))
    return g.Where(g.Unsqueeze(taken, [2]), low, high), g.Where(taken | free, scores, -np.inf)
