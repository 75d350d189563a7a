from typing import Any

import numpy as np

from conformance.fuzz.draw import EDGES, NON_FINITE, Draw
from conformance_forks.fast_rcnn.regions import draw_regions


def draw_case(draw: Draw) -> dict[str, Any]:
    group_size = draw.choice(2, 1, 3, 7) if draw.large else draw.choice(2, 1, 3)
    output_dim, scale = draw.grown(draw.integer(1, 2), 8), draw.choice(1.0, 0.5, 0.0625, 0.3, 2.0)
    sides = [draw.grown(draw.integer(1, 5), 40) for _ in range(2)]
    features = (draw.integer(1, 2), draw.rarely_one_more(output_dim * group_size**2), *sides)
    rois = draw_regions(draw, features, scale)
    if draw.chance(10):
        longer = np.append(rois, rois[:, 0]).reshape(len(rois), 6)
        rois = draw.choice(rois[:, :, None, None], rois[:, None], longer)
    param = {"spatial_scale": scale, "output_dim": 0 if draw.chance(100) else output_dim, "group_size": group_size}
    return {
        "layer": {"type": "PSROIPooling", "psroi_pooling_param": param},
        "bottoms": [draw.tensor(features[:3] if draw.rarely() else features, EDGES + NON_FINITE), rois],
    }
