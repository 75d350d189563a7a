from typing import Any

import numpy as np

from conformance.fuzz.draw import Draw

_TYPES = ("constant", "uniform", "gaussian", "xavier", "msra", "positive_unitball", "bilinear")


def draw_case(draw: Draw) -> dict[str, Any]:
    name = "normal" if draw.rarely() else draw.choice(*_TYPES)
    fields: dict[str, Any] = {"type": name}
    shape = draw.shape(0, 5, max_size=30, max_values=2000)
    if name == "constant":
        fields["value"] = draw.maybe(1, -0.2, 1e-30)
    if name == "uniform":
        fields |= {"min": draw.maybe(-1, -0.08, 0.5, 1), "max": draw.maybe(0.5, 0.08, 100)}
    if name == "gaussian":
        fields |= {"mean": draw.maybe(1, -20), "std": 0 if draw.rarely() else draw.maybe(0.01, 3, 1e-4)}
    if name == "gaussian" or draw.rarely():
        fields["sparse"] = draw.maybe(1, 0, 2, 15)
    if name in ("xavier", "msra"):
        fields["variance_norm"] = draw.maybe("FAN_IN", "FAN_OUT", "AVERAGE")
    if name == "bilinear" and not draw.rarely():
        size = draw.grown(draw.integer(1, 9), most=64)
        shape = (draw.integer(1, 3), draw.integer(1, 3), size, draw.rarely_one_more(size))
    return {"layer": {"type": "Filler", "filler_param": fields}, "bottoms": [np.zeros(shape, np.float32)]}
