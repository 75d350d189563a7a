from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.mobilenet_yolo.detection.fuzz import draw_logits, draw_param


def draw_case(draw: Draw) -> dict[str, Any]:
    count, boxes, classes = draw.integer(1, 3), draw.integer(1, 3), draw.grown(draw.integer(1, 3), 6)
    items, channels = draw.choice(1, 1, 2), boxes * (5 + classes) + draw.choice(0, 0, 0, 2)
    grids = [[draw.grown(draw.integer(1, 3), 7) for _ in range(2)] for _ in range(count)]
    param = draw_param(draw, boxes, classes, 4, 16) | {
        "mask": [draw.integer(0, 3) for _ in range(count * boxes + draw.choice(0, 0, 1, 3))],
        "anchors_scale": [draw.choice(16, 32, 8, 11) for _ in range(count)],
        "mask_group_num": draw.rarely_one_more(count),
    }
    return {
        "layer": {"type": "Yolov3DetectionOutput", "yolov3_detection_output_param": param},
        "bottoms": [draw_logits(draw, (items, channels, *grid)) for grid in grids],
    }
