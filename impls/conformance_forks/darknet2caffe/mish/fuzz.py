from typing import Any

import numpy as np

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    values = draw.tensor(draw.shape(0, 6, max_size=5), EDGES + NON_FINITE)
    layer: dict[str, Any] = {"type": "Mish"}
    if draw.chance(10):
        layer["mish_param"] = {"engine": draw.choice("DEFAULT", "CAFFE", "CUDNN")}
    # The larger factors reach the thresholds at 20, and the bottoms below -10 whose tops Caffe rounds away.
    return {"layer": layer, "bottoms": [np.asarray(values * np.float32(draw.choice(1, 1, 3, 7)))]}
