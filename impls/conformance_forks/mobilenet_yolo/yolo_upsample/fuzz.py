from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(2, 3) if draw.rarely() else draw.shape(4, 4)
    scale = -1 if draw.rarely() else draw.choice(2, 2, 3, None, 1, 4, 7)
    return {
        "layer": {"type": "Upsample", "upsample_param": {"scale": scale}},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
    }
