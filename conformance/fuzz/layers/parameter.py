from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._products import with_values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = [draw.choice(0, -1) if draw.rarely() else size for size in draw.shape(0, 6)]
    layer = {"type": "Parameter", "parameter_param": {"shape": {"dim": shape}}, "loss_weight": draw.maybe(2, -1)}
    return with_values(draw, layer, [(1,)] if draw.rarely() else [])
