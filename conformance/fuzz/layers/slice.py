from itertools import accumulate
from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_or_dim, values
from conformance.layers.bvlc._rearranging import resized


def draw_case(draw: Draw) -> dict[str, Any]:
    shape, tops = draw.shape(1, 5, max_values=40), draw.grown(draw.choice(2, 3, 1, 5), most=40)
    param, axis = axis_or_dim(draw, len(shape), "slice_dim")
    if draw.chance():
        sizes = []
        for _ in range(tops):
            size = draw.grown(draw.integer(1, 3))
            sizes.append(size - 1 if draw.rarely() else size)  # An empty slice is rejected.
        param["slice_point"] = list(accumulate(sizes[:-1]))
        length = sum(sizes)
    else:
        length = draw.rarely_one_more(tops * draw.grown(draw.integer(1, 3)))
    bottom = values(draw, resized(shape, axis, max(length, 1)))
    return {"layer": {"type": "Slice", "slice_param": param}, "bottoms": [bottom], "tops": draw.rarely_one_more(tops)}
