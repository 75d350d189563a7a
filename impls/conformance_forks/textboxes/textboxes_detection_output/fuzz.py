from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.ssd.detection_output.fuzz import draw_bottoms, draw_param


def draw_case(draw: Draw) -> dict[str, Any]:
    param = draw_param(draw)
    param["code_type"] = draw.choice("CENTER_SIZE", "CORNER", None)
    del param["nms_param"]["eta"]
    return {"layer": {"type": "DetectionOutput", "detection_output_param": param}, "bottoms": draw_bottoms(draw, param)}
