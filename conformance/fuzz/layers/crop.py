from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_field, bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    given, axis = axis_field(draw, len(shape), default=2)
    sizes = [draw.integer(1, size) for size in shape[axis:]]
    room = [draw.rarely_one_more(size - kept) for size, kept in zip(shape[axis:], sizes)]
    one_offset = [draw.integer(0, min(room, default=0))]
    offset_per_axis = [draw.integer(0, most) for most in room]
    offset = draw.choice([], one_offset, offset_per_axis)
    reference = [draw.integer(1, 2) for _ in range(axis)] + sizes
    if draw.chance(8):
        reference.append(2)
    if draw.rarely():
        offset.append(0)
    return {
        "layer": {"type": "Crop", "crop_param": {"axis": given, "offset": offset}},
        "bottoms": [values(draw, shape), values(draw, bottom_shape(draw) if draw.rarely() else tuple(reference))],
    }
