from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(1, 5) if draw.rarely() else draw.shape(2, 4, max_size=5)
    param = {
        "across_spatial": draw.maybe(False, False, True),
        "channel_shared": draw.maybe(False, False, True),
        "eps": draw.maybe(1e-10, 1e-5, 0.5, 0.0),
        "scale_filler": {"type": draw.choice("constant", "gaussian", "bilinear")} if draw.chance(8) else None,
    }
    return {
        "layer": {"type": "Normalize", "norm_param": param},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
        "blobs": [draw.tensor(shape[1:2] if param["channel_shared"] is False else (), ())],
    }
