"""What the layers that take class scores share. Scores are folded to (outer, classes, inner)."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from conformance.schema.blobs import Array, Shape

_BLOCK_SIZE = 1 << 17  # So many scores, and what is computed from them, fit in the processor's cache.


def blocks(folded: Shape) -> Iterator[tuple[slice, slice, slice]]:
    """Indices that cut the scores into blocks, each with all the classes of some positions.

    Positions are independent of each other, so working on a block at a time changes nothing but the speed.
    """
    outer, classes, inner = folded
    positions = max(_BLOCK_SIZE // classes, 1)
    items = max(positions // inner, 1)
    for item, position in product(range(0, outer, items), range(0, inner, positions)):
        yield np.s_[item : item + items, :, position : position + positions]


def exponentials(scores: Array) -> tuple[Array, Array]:
    """exp(score - the best score of its position), and each position's sum of those. The quotient is the softmax."""
    outer, _, inner = scores.shape
    powers, sums = np.empty_like(scores), np.empty((outer, 1, inner), scores.dtype)
    for block in blocks(scores.shape):
        np.exp(scores[block] - scores[block].max(axis=1, keepdims=True), out=powers[block])
        sums[block] = powers[block].sum(axis=1, keepdims=True)
    return powers, sums


def softmax(scores: Array) -> Array:
    """The probabilities of the classes at each position."""
    prob, sums = exponentials(scores)
    prob /= sums
    return prob
