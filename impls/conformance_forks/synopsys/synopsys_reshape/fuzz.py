from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers import reshape


def draw_case(draw: Draw) -> dict[str, Any]:
    if draw.chance(5):
        case = reshape.draw_case(draw)
        case["layer"]["reshape_param"]["pixelshuffler"] = 1
        return case

    factor = draw.choice(2, 3, 4)
    items, channels, height, width = draw.shape(4, 4, max_size=3, max_values=24)
    shape: tuple[int, ...] = (items, draw.rarely_one_more(channels * factor**2), height, width)
    if draw.rarely():
        shape += draw.small_shape(1, 2, max_size=2)
    param: dict[str, Any] = {"pixelshuffler": draw.choice(-1, -factor, 5) if draw.rarely() else factor}
    if draw.chance(8):
        param |= {"shape": {"dim": draw.choice([0, -1], [-1, -1], [7])}, "axis": draw.maybe(1, 9)}
    return {"layer": {"type": "Reshape", "reshape_param": param}, "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)]}
