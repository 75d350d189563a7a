from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.ssd.detection_output.fuzz import draw_bottoms, draw_offsets, draw_param


def draw_case(draw: Draw) -> dict[str, Any]:
    param, count = draw_param(draw) | {"objectness_score": draw.maybe(0.5, 0.01, 0.25, 0)}, draw.choice(5, 5, 4, 3)
    if count == 5:
        param["share_location"] = draw.maybe(True)
    bottoms = draw_bottoms(draw, param)
    images, priors = len(bottoms[0]), bottoms[2].shape[2] // 4
    bottoms.append(draw.pick((images, 2 * priors), [0.9, 0.5, 0.005, 0.25, 0.01, 0.3, 0, 1]))
    bottoms.append(draw_offsets(draw, (images, 4 * priors)))
    return {"layer": {"type": "DetectionOutput", "detection_output_param": param}, "bottoms": bottoms[:count]}
