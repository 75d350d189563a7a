from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_field, bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    param = {"axis": axis_field(draw, len(shape))[0], "end_axis": draw.maybe(draw.axis(len(shape)))}
    return {"layer": {"type": "Flatten", "flatten_param": param}, "bottoms": [values(draw, shape)]}
