from typing import Any

import numpy as np

from conformance.fuzz.draw import Draw
from conformance.schema.blobs import Array, Shape

_OFFSETS = np.resize([0, 0.5, -0.5, 1, -1, 0.13, -0.27, 0.71, -1.9, 2.3, 0.05], 253)


def draw_case(draw: Draw) -> dict[str, Any]:
    param = draw_param(draw)
    bottoms = draw_bottoms(draw, param)
    if draw.chance(10):
        bottoms.append(draw.tensor((1, 3, 2, 2)))
    return {"layer": {"type": "DetectionOutput", "detection_output_param": param}, "bottoms": bottoms}


def draw_param(draw: Draw) -> dict[str, Any]:
    return {
        "num_classes": draw.grown(draw.choice(2, 3, 4, 1), 21),
        "share_location": draw.maybe(True, False),
        "background_label_id": draw.maybe(0, 1, 2, -1, -2),
        "code_type": draw.choice("CENTER_SIZE", "CENTER_SIZE", None, "CORNER", "CORNER_SIZE"),
        "variance_encoded_in_target": draw.maybe(False, True),
        "confidence_threshold": draw.maybe(0.25, 0.01, 0.5, 0, 0.9, 1),
        "keep_top_k": draw.maybe(3, 1, 5, 20, 200, 0, -1),
        "nms_param": {
            "nms_threshold": -0.1 if draw.rarely() else draw.maybe(0.45, 0.5, 0.7, 0.9, 0.15, 0, 1, 1.5),
            "top_k": draw.maybe(3, 1, 2, 6, 100, 0, -1),
            "eta": draw.choice(0, 1.5) if draw.rarely() else draw.maybe(0.9, 0.5, 1),
        },
    }


def draw_bottoms(draw: Draw, param: dict[str, Any]) -> list[Array]:
    """Offsets, scores and priors. The priors lie on a coarse grid, so that many overlap and some are the same."""
    images, priors, classes = draw.integer(1, 3), draw.grown(draw.integer(1, 8), 300), param["num_classes"]
    low = draw.pick((priors, 2), np.arange(-1, 7) / 10)
    lengths = [0.5, 0.25, 0.4, 0.7]
    if draw.chance(12):
        lengths += [0, -0.3]
    sides = draw.pick((priors, 2), lengths)
    variances = draw.pick((priors, 4), [0.1, 0.2, 0.3]) if draw.chance() else [[0.1, 0.1, 0.2, 0.2]] * priors
    boxes = np.array([np.hstack([low, low + sides]), variances], np.float32).reshape(1, 2, -1)
    if draw.chance(15):
        boxes = np.concatenate([boxes, boxes + 1])

    rest = draw.choice((1, 1), (2,)) if draw.chance(10) else ()
    box_classes = classes if param["share_location"] is False else 1
    offsets = draw_offsets(draw, (images, priors * box_classes * 4, *rest))
    levels = draw.choice(np.arange(251) / 251, np.arange(5) / 4, np.arange(-3, 9999) / 9973)
    scores = draw.pick((draw.rarely_one_more(images), draw.rarely_one_more(priors * classes), *rest), levels)
    if draw.chance(15):
        scores.flat[draw.integer(0, scores.size - 1)] = draw.choice(np.nan, np.inf, -np.inf)
    return [offsets, scores, boxes]


def draw_offsets(draw: Draw, shape: Shape) -> Array:
    return draw.pick(shape, _OFFSETS * draw.choice(1, 0.25, 0))
