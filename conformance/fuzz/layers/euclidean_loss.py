from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._losses import loss_case, matching_tensors


def draw_case(draw: Draw) -> dict[str, Any]:
    first, shape = matching_tensors(draw)
    return loss_case(draw, "EuclideanLoss", [first, draw.tensor(shape, EDGES + NON_FINITE)])
