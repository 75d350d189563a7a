from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    height = draw.maybe(0, 4) if draw.rarely() else draw.integer(1, 3)
    least = 4 if height == 3 else 1
    plane = draw.grown(draw.integer(least, 9)), draw.grown(draw.integer(least, 9))
    shape = draw.shape(1, 5) if draw.rarely() else (*draw.shape(2, 2, 2), *plane)
    param = {"pyramid_height": height, "pool": draw.choice(None, "AVE"), "engine": draw.maybe("CAFFE", "CUDNN")}
    return {"layer": {"type": "SPP", "spp_param": param}, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}
