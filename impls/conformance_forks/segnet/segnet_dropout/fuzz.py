from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers import dropout


def draw_case(draw: Draw) -> dict[str, Any]:
    case = dropout.draw_case(draw)
    param = case["layer"].setdefault("dropout_param", {})
    param["sample_weights_test"] = draw.chance()
    return case
