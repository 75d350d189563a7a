from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = (*draw.shape(2, 2, 2), draw.grown(draw.integer(1, 8), 300), draw.grown(draw.integer(1, 8), 300))
    if draw.chance(15):
        shape = draw.small_shape(1, 5)
    low = 0 if draw.rarely() else 1
    values = {
        "height": draw.grown(draw.integer(low, 9), 80),
        "width": draw.grown(draw.integer(low, 9), 80),
        "zoom_factor": draw.integer(low, 4),
        "shrink_factor": draw.integer(low, 4),
    }
    names = draw.choice(["height", "width"], ["zoom_factor"], ["shrink_factor"], ["zoom_factor", "shrink_factor"], None)
    param = {name: values[name] for name in names or [name for name in values if draw.chance()]}
    if draw.chance(4):
        param |= {"pad_beg": 1 if draw.rarely() else -draw.integer(0, 2), "pad_end": -draw.integer(0, 1)}
    edges = EDGES + NON_FINITE if draw.chance(5) else EDGES
    return {"layer": {"type": "Interp", "interp_param": param}, "bottoms": [draw.tensor(shape, edges)]}
