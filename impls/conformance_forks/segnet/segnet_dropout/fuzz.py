from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers import dropout


def draw_case(draw: Draw) -> dict[str, Any]:
    case = dropout.draw_case(draw)
    param = case["layer"].setdefault("dropout_param", {})
    param["sample_weights_test"] = draw.chance()
    if param["sample_weights_test"]:  # Only a ratio that keeps all values or none gives an answer that is not random.
        param["dropout_ratio"] = 1.5 if draw.rarely() else draw.choice(0, 1)
    return case
