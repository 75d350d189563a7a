from collections.abc import Sequence

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.mobilenet_yolo.detection.definition import Head
from conformance_forks.mobilenet_yolo.detection.torch import as_image, decode, detections
from conformance_forks.mobilenet_yolo.yolov3_detection_output.definition import Yolov3DetectionOutput
from conformance_forks.selection import Suppression


def yolov3_detection_output(
    *bottoms: Tensor,
    heads: Sequence[Head],
    num_classes: int,
    confidence_threshold: float = 0.01,
    nms_threshold: float = 0.45,
) -> Tensor:
    """MobileNet-YOLO's Yolov3DetectionOutput, with the anchors and stride of each bottom. Waits for the device."""
    if not bottoms or len(heads) != len(bottoms):
        raise Rejected(f"each bottom needs its anchors, and there are {len(heads)} heads for {len(bottoms)} bottoms")
    decoded = torch.cat([decode(as_image(x), head, num_classes, 5 + num_classes) for x, head in zip(bottoms, heads)])
    scores = decoded[:, 4:5].sigmoid() * decoded[:, 5:].sigmoid()
    box, label = (scores > confidence_threshold).nonzero().unbind(1)
    return detections(decoded[box, :4], label, scores[box, label], Suppression(nms_threshold, True), bottoms[0])


def run(layer: Yolov3DetectionOutput, *bottoms: Tensor) -> list[Tensor]:
    top = yolov3_detection_output(
        *bottoms,
        heads=layer.heads,
        num_classes=layer.classes,
        confidence_threshold=layer.suppression.min_score,
        nms_threshold=layer.suppression.threshold,
    )
    return [top]
