from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_field, bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    given, axis = axis_field(draw, len(shape), default=2)
    sizes = [draw.integer(1, size) for size in shape[axis:]]
    room = [size - kept + draw.rarely() for size, kept in zip(shape[axis:], sizes)]
    offset = draw.choice([], [draw.integer(0, min(room, default=0))], [draw.integer(0, most) for most in room])
    reference = [draw.integer(1, 2) for _ in range(axis)] + sizes + [2] * draw.chance(8)
    return {
        "layer": {"type": "Crop", "crop_param": {"axis": given, "offset": offset + [0] * draw.rarely()}},
        "bottoms": [values(draw, shape), values(draw, bottom_shape(draw) if draw.rarely() else tuple(reference))],
    }
