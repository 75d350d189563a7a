from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    stride, reverse = draw.choice(2, 2, 3, 1), draw.maybe(True, False)
    items, groups, height, width = draw.shape(4, 4, max_size=3, max_values=12)
    step = 1 if reverse else stride
    shape = (items, groups * stride**2, height * step, width * step, 1)
    rank = 5 if draw.rarely() else draw.choice(4, 4, 4, 3, 2) if step == 1 else 4
    return {
        "layer": {"type": "Reorg", "reorg_param": {"stride": None if draw.rarely() else stride, "reverse": reverse}},
        "bottoms": [draw.tensor(shape[:rank], EDGES + NON_FINITE)],
    }
