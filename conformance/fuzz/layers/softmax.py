from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(1, 6, max_size=5)
    param = {"axis": draw.axis(len(shape)) if draw.chance() else None, "engine": "CUDNN" if draw.rarely() else None}
    return {"layer": {"type": "Softmax", "softmax_param": param}, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}
