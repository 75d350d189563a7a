from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(1, 5) if draw.chance(6) else draw.shape(4, 4)
    mode = draw.choice("INFERENCE", "LEARN", None)
    return {
        "layer": {"type": "BN", "bn_param": {"bn_mode": mode, "scale_filler": {"value": 1}}},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
        "blobs": [draw.tensor((1, (*shape, 1)[1], 1, 1)) for _ in range(2)],
        "tops": draw.rarely_one_more(1) if mode == "INFERENCE" else draw.integer(1, 3),
        "phase": draw.choice("TEST", "TRAIN"),
    }
