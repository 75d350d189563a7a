from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    top = draw.shape(0, 5, max_size=2, max_values=12) if draw.chance(3) else draw.shape(4, 4, max_size=3, max_values=24)
    margins = [int(draw.chance(6)) if axis < len(top) - 2 else draw.integer(0, 3) for axis in range(len(top))]
    shape = tuple(size + 2 * margin for size, margin in zip(top, margins))
    if margins and draw.rarely():
        margins[draw.integer(0, len(margins) - 1)] += draw.integer(1, 2)
    if draw.rarely():
        margins = margins[1:] if draw.chance() else [0, *margins]
    return {
        "layer": {"type": "CropCenter", "crop_center_param": {"crop_size": margins}},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
    }
