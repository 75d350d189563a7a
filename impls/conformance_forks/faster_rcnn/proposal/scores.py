"""The scores and deltas under which each limit of ProposalLayer decides a row."""

from collections.abc import Callable, Iterator

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.faster_rcnn.proposal.definition import ProposalLayer
from conformance_forks.faster_rcnn.proposal.golden import anchors_of, by_anchor, clip, decode
from conformance_forks.selection import Suppression
from conformance_forks.selection import scores as selection


def score_sets(layer: ProposalLayer, *bottoms: Array) -> Iterator[tuple[str, dict[int, Array]]]:
    deltas, im_info = by_anchor(np.asarray(layer.example_bottom(1, ())), 4).copy(), bottoms[2]
    (centres, sides), settings, least = anchors_of(layer), layer.suppression, layer.min_size * im_info[0, 2]

    def bottoms_for(choose: Callable[[Array, Suppression], list[int]], deltas: Array) -> dict[int, Array]:
        """The bottoms in which the best boxes are those that are chosen from the ones that are large enough."""
        boxes = clip(decode(centres, sides, deltas), im_info)
        large = np.flatnonzero((boxes[:, 2:] - boxes[:, :2] + 1).min(axis=1) >= least)
        order = choose(boxes[large], settings)
        return _as_bottoms(layer, large, selection.falling(order, len(large), settings), deltas)

    yield selection.CLOSE_OVERLAPS, bottoms_for(selection.pairs, deltas)
    if layer.anchor_count > (settings.top_k or 0):  # So many boxes give few rows only if most cover the whole image.
        grown = deltas + np.outer(np.arange(len(deltas)) % 50 > 0, [0, 0, 3, 3])
        yield selection.CROWDED, bottoms_for(selection.crowd, grown)
    shrunk = np.column_stack([deltas[:, :2] / 2, np.log(2 * max(least, 2) / sides)])
    yield selection.MANY_APART, bottoms_for(selection.many_apart, shrunk)

    # The two best boxes lie in the middle of the image. One is just wide enough, and the other just too low.
    if least > 2:
        pair = np.abs(centres - im_info[0, [1, 0]] / 2).sum(axis=1).argsort(kind="stable")[:2]
        wanted = least * np.array([[1 + selection.MARGIN, 2], [2, 1 - selection.MARGIN]]) - 1
        deltas[pair] = np.column_stack([np.zeros((2, 2)), np.log(wanted / sides[pair])])
        yield "sides-near-the-least", _as_bottoms(layer, pair, np.array([0.9, 0.8]), deltas)


def _as_bottoms(layer: ProposalLayer, anchors: Array, scores: Array, deltas: Array) -> dict[int, Array]:
    """The first two bottoms, with these scores for some anchors and tiny, distinct ones for the others."""

    def by_channel(values: Array) -> Array:
        return values.reshape(1, *layer.shapes[0][2:], -1).transpose(0, 3, 1, 2).astype(np.float32, order="C")

    objects = np.linspace(1e-6, 9e-6, layer.anchor_count)
    objects[anchors] = scores
    return {0: np.concatenate([by_channel(1 - objects), by_channel(objects)], axis=1), 1: by_channel(deltas)}
