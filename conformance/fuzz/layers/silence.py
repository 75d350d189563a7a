from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    bottoms = [values(draw, bottom_shape(draw)) for _ in range(draw.grown(draw.integer(1, 3), most=20))]
    return {"layer": {"type": "Silence"}, "bottoms": bottoms, "tops": draw.rarely_one_more(0)}
