from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(1, 5) if draw.chance(6) else draw.shape(4, 4)
    param = {
        "frozen": draw.choice(False, True),
        "momentum": draw.maybe(0.95, 0.5, 0, 1),
        "eps": draw.maybe(1e-3, 0.25, 0),
    }
    blob_shape = (1, (*shape, 1)[1], 1, 1)
    variances = [1, 0.5, 2.5, 0.01, 1e-5, 300, 0] + ([-1] if draw.rarely() else [])
    return {
        "layer": {"type": "BN", "bn_param": param},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
        "blobs": [*(draw.tensor(blob_shape) for _ in range(3)), draw.pick(blob_shape, variances)],
        "phase": draw.choice("TEST", "TRAIN"),
    }
