from typing import Any

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(0, 1) if draw.rarely() else draw.shape(2, 5)
    channels = shape[1:2] or (1,)
    param = {
        "use_global_stats": draw.maybe(True, False),
        "moving_average_fraction": draw.maybe(0.9, 0.5, 0, 1, -0.5),
        "eps": draw.maybe(1e-3, 1, 1e-8, 0, -0.01),
    }
    specs = [{"lr_mult": draw.maybe(0)} for _ in range(draw.integer(1, 4))] if draw.chance(10) else []
    variances = draw.tensor(channels, EDGES + NON_FINITE)
    return {
        "layer": {"type": "BatchNorm", "batch_norm_param": param, "param": specs},
        "bottoms": [draw.tensor(shape, EDGES + NON_FINITE)],
        "blobs": [
            draw.tensor(channels, EDGES + NON_FINITE),
            variances if draw.chance(10) else abs(variances),
            draw.pick((1,), [1, 2, 0, 0.3, 999.98]),
        ],
        "phase": draw.choice("TEST", "TRAIN"),
    }
