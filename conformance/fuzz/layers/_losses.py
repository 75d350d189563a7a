"""What the losses share."""

import math
from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.schema.blobs import Array, Shape


def loss_case(draw: Draw, layer_type: str, bottoms: list[Array], **params: Any) -> dict[str, Any]:
    return {"layer": {"type": layer_type, "loss_weight": draw.maybe(0.5, 3, -1, 0), **params}, "bottoms": bottoms}


def item_shape(draw: Draw) -> Shape:
    """One to four axes, and rarely a number that a loss rejects."""
    return draw.shape(0, 5) if draw.rarely() else draw.shape(1, 4, max_size=5)


def matching_tensors(draw: Draw) -> tuple[Array, Shape]:
    """A first bottom, and a shape with the same batch and count, or rarely any other."""
    shape = item_shape(draw)
    other = draw.choice(shape, shape, (*shape[:1], math.prod(shape[1:])), (*shape, 1))
    return draw.tensor(shape, EDGES + NON_FINITE), draw.shape(0, 3) if draw.rarely() else other


def item_labels(draw: Draw, shape: Shape) -> Array:
    """An index into each flattened item, and sometimes too many."""
    tail = draw.small_shape(1, 5, max_size=2) if draw.chance(10) else (1,) * draw.integer(0, 3)
    return draw.labels((draw.rarely_one_more(math.prod(shape[:1])), *tail), math.prod(shape[1:]))
