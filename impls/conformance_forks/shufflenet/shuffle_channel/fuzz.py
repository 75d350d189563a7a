from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    group, size = draw.grown(draw.integer(1, 4), 16), draw.grown(draw.integer(1, 4), 300)
    plane = draw.shape(2, 2, max_size=3) if not draw.chance(5) else draw.shape(0, 1, max_size=3)
    shape = (draw.integer(1, 3), group * size, *plane)
    if draw.rarely():
        shape = draw.shape(0, 5)
    if draw.rarely():
        group = draw.choice(0, group + 1, 1 << 31)
    bottoms = [draw.tensor(shape, EDGES + NON_FINITE)]
    if draw.rarely():
        bottoms.append(draw.tensor(draw.shape()))
    param = {"group": None if group == 1 and draw.chance() else group}
    return {"layer": {"type": "ShuffleChannel", "shuffle_channel_param": param}, "bottoms": bottoms}
