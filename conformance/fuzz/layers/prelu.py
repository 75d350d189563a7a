from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance.fuzz.layers._neuron import with_any_diffs


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0, 6) if draw.rarely() else draw.shape(2, 4, max_size=5)
    shared = draw.maybe(True, False)
    filler = {"type": draw.choice("constant", "xavier", "gaussian", "bilinear")} if draw.chance(8) else None
    case = {
        "layer": {"type": "PReLU", "prelu_param": {"channel_shared": shared, "filler": filler}},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
        "blobs": [draw.tensor(() if shared else shape[1:2], NON_FINITE)],
    }
    return with_any_diffs(draw, case)
