from typing import Any

from conformance.fuzz.draw import NON_FINITE, Draw
from conformance.fuzz.layers._rearranging import values


def draw_case(draw: Draw) -> dict[str, Any]:
    rows, tops = draw.integer(1, 6), draw.integer(1, 3)
    bottoms = [values(draw, (rows + draw.rarely(), *draw.shape(0, 4, max_values=20))) for _ in range(tops)]
    options = draw.choice([1, 0], [1, 0, -0.0, 0, 0, -1, 0.25, 256, 1e-30, 1e-40, *NON_FINITE])
    selector = draw.pick((rows, *[1 + draw.rarely()] * draw.choice(0, 1, 3)), options)
    return {"layer": {"type": "Filter"}, "bottoms": [*bottoms, selector], "tops": tops + draw.rarely()}
