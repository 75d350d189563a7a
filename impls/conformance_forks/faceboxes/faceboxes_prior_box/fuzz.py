from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.ssd.prior_box.fuzz import case_of, draw_boxes, draw_grid, draw_sizes


def draw_case(draw: Draw) -> dict[str, Any]:
    """Only some lists of sizes give as many priors as FaceBoxes makes room for."""
    param, other = draw_boxes(draw) | draw_grid(draw), draw.choice(128, 256, 10.5, 33, 1)
    if draw.chance():
        sizes = draw.choice([32, 64, other], [other, 64.5, 32.9], [64, other, 32])
        param["aspect_ratio"] = []
    else:
        sizes = draw.choice([other], [other, 512], [16, 20, 24, other])
    return case_of(draw, param | draw_sizes(draw, sizes))
