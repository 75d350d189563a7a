from typing import Any

from conformance.fuzz.draw import NON_FINITE, Draw
from conformance.fuzz.layers._rearranging import values


def draw_case(draw: Draw) -> dict[str, Any]:
    rows, tops = draw.grown(draw.integer(1, 6)), draw.grown(draw.integer(1, 3), most=20)
    bottoms = [values(draw, (draw.rarely_one_more(rows), *draw.shape(0, 4, max_values=20))) for _ in range(tops)]
    options = draw.choice([1, 0], [1, 0, -0.0, 0, 0, -1, 0.25, 256, 1e-30, 1e-40, *NON_FINITE])
    trailing_axes = (draw.rarely_one_more(1),) * draw.choice(0, 1, 3)
    selector = draw.pick((rows, *trailing_axes), options)
    return {"layer": {"type": "Filter"}, "bottoms": [*bottoms, selector], "tops": draw.rarely_one_more(tops)}
