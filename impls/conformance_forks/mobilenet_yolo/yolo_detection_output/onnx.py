from conformance_forks.mobilenet_yolo.detection.onnx import as_images, decode, kept_of, top_of
from conformance_forks.mobilenet_yolo.yolo_detection_output.definition import YoloDetectionOutput
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: YoloDetectionOutput, *bottoms: Value) -> Pass:
    squares = [g.Slice(image, [0], g.Shape(image, start=3), [2]) for image in as_images(g, layer, bottoms)]
    boxes, objectness, classes = decode(g, layer, squares)
    scores = objectness * g.ReduceMax(g.Softmax(classes, axis=1), [1])
    kept = kept_of(g, layer, boxes, scores)
    labels = g.Gather(g.ArgMax(classes, axis=1), kept)
    return [top_of(g, g.Gather(boxes, kept), labels, g.Gather(scores, kept), squares[0])], None
