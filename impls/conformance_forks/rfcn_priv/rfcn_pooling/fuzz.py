from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers import pooling


def draw_case(draw: Draw) -> dict[str, Any]:
    case = pooling.draw_case(draw)
    param = case["layer"]["pooling_param"]
    param.pop("round_mode", None)
    param["ceil_mode"] = draw.choice(False, False, True, None)
    return case
