import math
from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    rows = shape[0] if shape else 1
    indices = draw.labels(draw.shape(0, 2) if draw.rarely() else (draw.grown(draw.integer(1, 12)),), rows)
    if draw.rarely():
        indices.flat[0] = draw.choice(rows, -1, -0.5, -0.0, math.nan)
    return {"layer": {"type": "BatchReindex"}, "bottoms": [values(draw, shape), indices]}
