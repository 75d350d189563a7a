from itertools import accumulate
from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_or_dim, values
from conformance.layers.bvlc._rearranging import resized


def draw_case(draw: Draw) -> dict[str, Any]:
    shape, tops = draw.shape(1, 5, max_values=40), draw.choice(2, 3, 1, 5)
    param, axis = axis_or_dim(draw, len(shape), "slice_dim")
    if draw.chance():
        *param["slice_point"], length = accumulate(draw.integer(1, 3) - draw.rarely() for _ in range(tops))
    else:
        length = tops * draw.integer(1, 3) + draw.rarely()
    bottom = values(draw, resized(shape, axis, max(length, 1)))
    return {"layer": {"type": "Slice", "slice_param": param}, "bottoms": [bottom], "tops": tops + draw.rarely()}
