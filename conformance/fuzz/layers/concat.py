from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._rearranging import axis_or_dim, bottom_shape, values
from conformance.layers.bvlc._rearranging import resized


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = bottom_shape(draw)
    param, axis = axis_or_dim(draw, len(shape), "concat_dim")
    count = draw.grown(draw.choice(1, 2, 0, 4), most=40)
    others = [resized(shape, axis, draw.grown(draw.integer(1, 3))) for _ in range(count)]
    shapes = [shape, *others]
    if draw.rarely():
        shapes.append(bottom_shape(draw))
    return {"layer": {"type": "Concat", "concat_param": param}, "bottoms": [values(draw, each) for each in shapes]}
