from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(1, 5)
    left, order = list(range(len(shape))), []
    for _ in range(draw.integer(0, len(shape))):
        order.append(left.pop(draw.integer(0, len(left) - 1)))
    if draw.rarely():
        order.append(draw.integer(0, len(shape)))
    return {
        "layer": {"type": "Permute", "permute_param": {"order": order}},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
    }
