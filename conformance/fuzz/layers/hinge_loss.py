from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._losses import item_labels, item_shape, loss_case


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = item_shape(draw)
    bottoms = [draw.tensor(shape, EDGES + NON_FINITE), item_labels(draw, shape)]
    return loss_case(draw, "HingeLoss", bottoms, hinge_loss_param={"norm": draw.maybe("L1", "L2")})
