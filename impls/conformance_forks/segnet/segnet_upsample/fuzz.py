from typing import Any

import numpy as np

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    shape = draw.shape(4, 4)
    scale_h, scale_w = draw.integer(2, 3), draw.integer(2, 3)
    param: dict[str, Any] = draw.choice({}, {"scale": scale_h}, {"scale_h": scale_h, "scale_w": scale_w})
    size = []
    for side, old in zip("hw", shape[2:]):
        scale = param.get(f"scale_{side}", param.get("scale", 2))
        param[f"pad_out_{side}"] = draw.maybe(True, False) if scale == 2 or draw.rarely() else None
        size.append(old * scale - bool(param[f"pad_out_{side}"]))
    if draw.chance(4):
        size = [param.setdefault(f"upsample_{side}", new + draw.integer(0, 2)) for side, new in zip("hw", size)]
    if draw.chance(15):
        param[draw.choice("scale", "scale_h", "scale_w", "upsample_h", "upsample_w")] = draw.integer(0, 4)

    if draw.chance():  # The mask of a pooling whose windows do not overlap.
        rows = np.arange(shape[2])[:, None] * 2 + draw.pick(shape, [0, 1])
        columns = np.arange(shape[3]) * 2 + draw.pick(shape, [0, 1])
        mask = (np.minimum(rows, size[0] - 1) * size[1] + np.minimum(columns, size[1] - 1)).astype(np.float32)
    else:
        mask = draw.labels(shape, draw.rarely_one_more(size[0] * size[1]))
    bottom = draw.tensor(draw.small_shape(3, 4) if draw.rarely() else shape, EDGES + NON_FINITE)
    return {"layer": {"type": "Upsample", "upsample_param": param}, "bottoms": [bottom, mask]}
