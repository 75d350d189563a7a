from conformance_forks.mobilenet_yolo.detection.onnx import as_images, decode, kept_of, top_of
from conformance_forks.mobilenet_yolo.yolov3_detection_output.definition import Yolov3DetectionOutput
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Yolov3DetectionOutput, *bottoms: Value) -> Pass:
    images = as_images(g, layer, bottoms)
    boxes, objectness, classes = decode(g, layer, images)
    boxes = g.Tile(boxes, [1, layer.classes]).reshape([-1, 4])
    scores = (objectness * g.Sigmoid(classes)).reshape([-1, 1])
    kept = kept_of(g, layer, boxes, scores)
    labels = g.Unsqueeze(g.Mod(kept, layer.classes), [1])
    return [top_of(g, g.Gather(boxes, kept), labels, g.Gather(scores, kept), images[0])], None
