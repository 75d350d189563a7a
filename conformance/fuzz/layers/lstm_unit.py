from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._recurrent import cont, tensor


def draw_case(draw: Draw) -> dict[str, Any]:
    streams, hidden = draw.shape(2, 2)
    steps = draw.rarely_one_more(1)
    cell = tensor(draw, (steps, streams, hidden))
    gates = tensor(draw, (steps, streams, 4 * hidden))
    return {"layer": {"type": "LSTMUnit"}, "bottoms": [cell, gates, cont(draw, (steps, streams))], "tops": 2}
