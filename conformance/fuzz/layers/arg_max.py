import math
from typing import Any

from conformance.fuzz.draw import EDGES, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0 if draw.rarely() else 1, 5, max_size=6)
    axis = draw.axis(len(shape)) if draw.chance() else None
    candidates = math.prod(shape[1:] if axis is None else shape[axis:][:1])
    top_k = draw.choice(0, candidates + 1) if draw.rarely() else draw.maybe(draw.integer(1, candidates))
    layer = {"type": "ArgMax", "argmax_param": {"axis": axis, "top_k": top_k, "out_max_val": draw.maybe(True, False)}}
    return {"layer": layer, "bottoms": [draw.tensor(shape, (*EDGES, math.inf, -math.inf))]}
