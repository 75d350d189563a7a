import math
from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    rank = len(shape)
    start = draw.integer(0, rank) if draw.chance() else 0
    stop = draw.integer(start, rank) if draw.chance() else rank

    dims, left = [], math.prod(shape[start:stop])
    for axis in range(start, start + draw.integer(0, 3)):
        divisors = [size for size in range(1, left + 1) if left % size == 0]
        size = draw.choice(*divisors)
        dims.append(0 if shape[axis : axis + 1] == (size,) and draw.chance() else size)
        left //= size
    if left > 1 or draw.chance():
        dims.append(left)
    if dims and draw.chance():
        dims[draw.integer(0, len(dims) - 1)] = -1
    if draw.rarely():
        dims.append(draw.choice(2, 0, -1, -2))

    first_axis = start - (rank + 1) if draw.chance(3) else start  # -1 means after the last axis.
    param = {
        "shape": {"dim": dims},
        "axis": draw.rarely_one_more(first_axis) or None,
        "num_axes": None if stop == rank and draw.chance() else draw.rarely_one_more(stop - start),
    }
    return {"layer": {"type": "Reshape", "reshape_param": param}, "bottoms": [values(draw, shape)]}
