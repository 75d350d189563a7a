from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_field, bottom_shape, values


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    tiles = draw.maybe(0) if draw.rarely() else draw.grown(draw.choice(2, 1, 3, 5, 40))
    param = {"axis": axis_field(draw, len(shape))[0], "tiles": tiles}
    return {"layer": {"type": "Tile", "tile_param": param}, "bottoms": [values(draw, shape)]}
