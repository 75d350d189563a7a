from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.ssd.prior_box.fuzz import SIZES, case_of, draw_boxes


def draw_case(draw: Draw) -> dict[str, Any]:
    size = draw.choice(*SIZES)
    sizes = {
        "min_size": draw.maybe(0) if draw.rarely() else size,
        "max_size": size if draw.rarely() else draw.maybe(size + 30, size + 0.25),
    }
    return case_of(draw, sizes | draw_boxes(draw))
