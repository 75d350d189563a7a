from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.ssd.prior_box import fuzz as ssd


def draw_case(draw: Draw) -> dict[str, Any]:
    if draw.chance(8):
        return ssd.draw_case(draw)
    count = draw.integer(1, 3)
    param = ssd.draw_boxes(draw) | ssd.draw_grid(draw)
    param["fixed_size"] = [0 if draw.rarely() else draw.choice(*ssd.SIZES) for _ in range(count)]
    param["density"] = [draw.choice(1, 2, 3, 4, 1.05) for _ in range(draw.rarely_one_more(count))]
    if draw.chance(3):
        param["fixed_ratio"] = [draw.choice(*ssd.RATIOS) for _ in range(draw.rarely_one_more(1))]
        param["aspect_ratio"] = [2] if draw.rarely() else []
    return ssd.case_of(draw, param)
