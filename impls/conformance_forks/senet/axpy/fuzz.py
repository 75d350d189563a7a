from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    x = draw.shape(2, 3) if draw.chance(5) else draw.shape(4, 4)
    if draw.rarely():
        x = draw.shape(0, 5)
    a = x[:2] + draw.choice((1, 1), ())
    if draw.chance(8):
        a = x[:2] + draw.small_shape(1, 3, max_size=2)
    if draw.rarely():
        a = draw.small_shape(0, 4)
    y = draw.small_shape(2, 4) if draw.rarely() else x
    return {"layer": {"type": "Axpy"}, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE) for shape in (a, x, y)]}
