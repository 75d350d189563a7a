import math
from typing import Any

import numpy as np

from conformance.fuzz.draw import Draw


def draw_case(draw: Draw) -> dict[str, Any]:
    stride, scales = draw.choice(16, 8, 4, 32, 2.5), draw.choice([2], [1, 2], None, [0.5, 3], [2, 4, 8])
    given = {"feat_stride": None if draw.rarely() else stride, "scales": scales, "ratios": draw.maybe(None, [1])}
    anchors = 3 * len(scales or range(3))
    height, width = (draw.grown(draw.integer(1, 3), 30) for _ in range(2))
    shape = (2 if draw.rarely() else 1, 2 * anchors, height, width)
    # The scores differ, since the order of equal ones is left to NumPy's sort.
    count = math.prod(shape)
    scores = draw.pick(shape, np.arange(256) / 256) + np.arange(count).reshape(shape) / (256 * count)
    deltas = draw.tensor((1, draw.rarely_one_more(4 * anchors), height, width), (10.0, -20.0, 400.0, math.nan))
    margin = draw.choice(40, 0, 13.5, 300)
    im_info = [[height * stride + margin, width * stride + margin, draw.choice(1, 1.6, 0.5, 0)]]
    param_str = str({key: value for key, value in given.items() if value is not None})
    return {
        "layer": {
            "type": "Python",
            "python_param": {"module": "rpn.proposal_layer", "layer": "ProposalLayer", "param_str": param_str},
        },
        "bottoms": [scores.astype(np.float32), deltas * draw.choice(0.25, 0.0625, 1), np.array(im_info, np.float32)],
        "tops": draw.integer(1, 2),
        "phase": draw.choice("TEST", "TEST", "TRAIN"),
    }
