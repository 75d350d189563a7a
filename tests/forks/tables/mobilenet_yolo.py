"""What the generic tests must know of MobileNet-YOLO's layers."""

# The two cases of relu6/bounds sit on the kinks at 0 and 6.
WITHOUT_DERIVATIVE = {"mobilenet-yolo:ReLU6": 2}

PLANTED = {
    (f"mobilenet-yolo:{layer}", f"{direction}_confidence_threshold"): number
    for layer in ("YoloDetectionOutput", "Yolov3DetectionOutput")
    for direction, number in (("higher", 0.9), ("lower", 0.0))
}
