"""MobileNet-YOLO, whose Upsample is also that of the nets converted from Darknet."""

from conformance import Fork

FORK = Fork(
    __name__,
    "eric612/MobileNet-YOLO",
    "69b4441cb3ec8d553fbdef788ad033e246f901bd",
    {
        "DepthwiseConvolution": "depthwise_convolution",
        "ReLU6": "relu6",
        "Reorg": "reorg",
        "Upsample": "yolo_upsample",
        "YoloDetectionOutput": "yolo_detection_output",
        "Yolov3DetectionOutput": "yolov3_detection_output",
    },
)
