from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = () if draw.rarely() else draw.shape(1, 6)
    param = {
        "operation": draw.choice(None, "ASUM", "SUMSQ", "MEAN"),
        "axis": draw.axis(len(shape)) if draw.chance() else None,
        "coeff": draw.maybe(2, -1, 0.3, 0),
    }
    layer = {"type": "Reduction", "reduction_param": param, "loss_weight": draw.maybe(1, -0.5)}
    return {"layer": layer, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}
