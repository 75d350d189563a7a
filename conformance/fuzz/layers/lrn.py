from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(1, 5) if draw.rarely() else (draw.grown(draw.integer(1, 2)), *draw.shape(3, 3, 8, 100))
    param = {
        "local_size": draw.choice(0, 2, 4) if draw.rarely() else draw.maybe(3, 1, 5, 7, 11),
        "alpha": draw.maybe(0.5, 1e-4, 0.02, 3, 0, -0.1),
        "beta": draw.maybe(0.5, 1, 2, 0.1, 0, -1, -2),
        "k": draw.maybe(2, 0.25, 1e-3, 0, -1),
        "norm_region": draw.maybe("WITHIN_CHANNEL"),
        "engine": "CUDNN" if draw.rarely() else None,
    }
    return {"layer": {"type": "LRN", "lrn_param": param}, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}
