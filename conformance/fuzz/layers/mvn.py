from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0, 5) if draw.chance(3) else draw.shape(4, 4)
    param = {
        "normalize_variance": draw.maybe(False, True),
        "across_channels": draw.maybe(True, False),
        "eps": draw.maybe(1e-5, 0.1, 1, 0, -0.01),
    }
    return {"layer": {"type": "MVN", "mvn_param": param}, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}
