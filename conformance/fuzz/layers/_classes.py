"""What the layers that take class scores and labels share."""

import math
from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.layers.bvlc._rearranging import resized
from conformance.schema.blobs import Array


def scores_and_labels(draw: Draw, most_classes: int = 5000) -> tuple[int | None, int | None, list[Array]]:
    """The axis and the ignore label, each possibly absent, and the two bottoms."""
    axis = None
    shape = draw.shape(2, 5, max_size=5)
    if draw.chance():
        if draw.chance(10):
            shape = draw.shape(1, 1, max_size=5)
        axis = draw.axis(len(shape))
    class_axis = (1 if axis is None else axis) % len(shape)
    shape = resized(shape, class_axis, min(shape[class_axis], most_classes))
    positions = shape[:class_axis] + shape[class_axis + 1 :]
    with_unit_axis = (*shape[:class_axis], 1, *shape[class_axis + 1 :])
    label_shape = draw.choice(positions, positions, with_unit_axis, (draw.rarely_one_more(math.prod(positions)),))
    ignore = draw.maybe(0, 1, -1, 255)
    return axis, ignore, [draw.tensor(shape, EDGES + NON_FINITE), draw.labels(label_shape, shape[class_axis], ignore)]


def loss_param(draw: Draw, ignore: int | None) -> dict[str, Any]:
    normalization = draw.maybe("VALID", "FULL", "BATCH_SIZE", "NONE")
    return {"ignore_label": ignore, "normalization": normalization, "normalize": draw.choice(None, None, False, True)}
