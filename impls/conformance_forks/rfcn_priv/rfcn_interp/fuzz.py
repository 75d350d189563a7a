from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.pspnet.interp import fuzz as pspnet


def draw_case(draw: Draw) -> dict[str, Any]:
    case = pspnet.draw_case(draw)
    param = case["layer"]["interp_param"]
    param["use_blob_size"] = draw.choice(True, True, False, None)
    for _ in range(draw.integer(0, 2) if draw.chance(10) else int(bool(param["use_blob_size"]))):
        shape = draw.small_shape(1, 5) if draw.chance(10) else (1, 2, draw.integer(1, 12), draw.integer(1, 12))
        case["bottoms"].append(draw.tensor(shape))
    return case
