from typing import Any

from conformance.fuzz.draw import Draw
from conformance_forks.mobilenet_yolo.detection.fuzz import draw_logits, draw_param


def draw_case(draw: Draw) -> dict[str, Any]:
    boxes, classes = draw.integer(1, 3), draw.grown(draw.integer(1, 3), 20)
    channels, bottoms = boxes * (5 + classes + draw.choice(0, 0, 0, 2)), []
    for _ in range(draw.choice(1, 1, 2, 3)):
        side = draw.grown(draw.integer(1, 3), 10)
        bottoms.append(draw_logits(draw, (draw.choice(1, 1, 2), channels, side + draw.choice(0, 0, 0, 2), side)))
    param = draw_param(draw, boxes, classes, boxes + draw.integer(0, 1), 1)
    unread = {"side": draw.maybe(7), "coords": draw.maybe(4, 5)}
    return {"layer": {"type": "YoloDetectionOutput", "yolo_detection_output_param": param | unread}, "bottoms": bottoms}
