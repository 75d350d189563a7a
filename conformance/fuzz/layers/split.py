from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape, tops = bottom_shape(draw), draw.grown(draw.choice(2, 1, 3, 6), most=40)
    diffs = [values(draw, shape) for _ in range(tops)]
    bottoms = [values(draw, shape)] * draw.rarely_one_more(1)
    return {"layer": {"type": "Split"}, "bottoms": bottoms, "tops": tops, "top_diffs": diffs}
