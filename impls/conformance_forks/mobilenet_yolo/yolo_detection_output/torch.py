from collections.abc import Sequence

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.mobilenet_yolo.detection.definition import Head
from conformance_forks.mobilenet_yolo.detection.torch import as_image, decode, detections
from conformance_forks.mobilenet_yolo.yolo_detection_output.definition import YoloDetectionOutput
from conformance_forks.selection import Suppression


def yolo_detection_output(
    *bottoms: Tensor,
    anchors: Sequence[tuple[float, float]],
    num_classes: int,
    confidence_threshold: float = 0.01,
    nms_threshold: float = 0.45,
) -> Tensor:
    """MobileNet-YOLO's YoloDetectionOutput, with anchors in cells. It reads two bottoms, and waits for the device."""
    if not bottoms or not anchors:
        raise Rejected("yolo_detection_output takes at least one bottom and one anchor")
    parts = []
    for image in map(as_image, bottoms[:2]):
        channels, height, width = image.shape[1:]
        if height < width or channels % len(anchors):
            raise Rejected(f"a bottom of shape {tuple(image.shape)} holds no square grid of {len(anchors)} anchors")
        parts.append(decode(image[:, :, :width], Head(anchors), num_classes, channels // len(anchors)))
    decoded = torch.cat(parts)
    shares, labels = decoded[:, 5:].softmax(1).max(1)
    scores = decoded[:, 4].sigmoid() * shares
    box = (scores >= confidence_threshold).nonzero()[:, 0]
    return detections(decoded[box, :4], labels[box], scores[box], Suppression(nms_threshold, True), bottoms[0])


def run(layer: YoloDetectionOutput, *bottoms: Tensor) -> list[Tensor]:
    top = yolo_detection_output(
        *bottoms,
        anchors=layer.heads[0].anchors,
        num_classes=layer.classes,
        confidence_threshold=layer.confidence_threshold,
        nms_threshold=layer.suppression.threshold,
    )
    return [top]
