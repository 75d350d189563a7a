from typing import Any

import numpy as np

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance_forks.fast_rcnn.regions import draw_regions


def draw_case(draw: Draw) -> dict[str, Any]:
    sides = [draw.grown(draw.integer(1, 9), 80) for _ in range(2)]
    features = (draw.integer(1, 2), draw.grown(draw.integer(1, 2), 80), *sides)
    scale = draw.choice(0.0, -1.0) if draw.rarely() else draw.maybe(0.5, 0.0625, 0.3, 2.0)
    rois = draw_regions(draw, features, 1 if scale is None else scale)
    if draw.rarely():
        rois[0, 0] = draw.choice(-1, features[0])
    if draw.chance(10):
        rois = draw.choice(rois[:, :, None, None], rois[:, None], np.hstack([rois, rois[:, :2]]))
    pooled = {name: None if draw.chance(60) else draw.choice(2, 1, 3, 6, 7) for name in ("pooled_h", "pooled_w")}
    return {
        "layer": {"type": "ROIPooling", "roi_pooling_param": pooled | {"spatial_scale": scale}},
        "bottoms": [draw.tensor(features[:3] if draw.rarely() else features, EDGES + NON_FINITE), rois],
    }
