"""The known mistakes of YoloDetectionOutput."""

from conformance import Call, Outputs
from conformance_forks.mobilenet_yolo.detection.mistakes import add_shared_mistakes, scored_by
from conformance_forks.mobilenet_yolo.yolo_detection_output.golden import scores_of
from conformance_forks.mobilenet_yolo.yolov3_detection_output import golden as yolov3
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of

mistake = Mistakes("YoloDetectionOutput", "yolo_detection_output")
add_shared_mistakes(mistake, scores_of)


@mistake("classes", "it takes the sigmoid of each class, as YOLOv3 does; Caffe takes a softmax over them")
def sigmoid_of_classes(call: Call) -> Outputs:
    return scored_by(call, yolov3.scores_of)


@mistake("forward", "it divides the anchors by the field side; Caffe divides by the grid's own width")
def reads_side(call: Call) -> Outputs:
    layer, side = layer_of(call), call.layer.yolo_detection_output_param.side
    heads = [head._replace(stride=side / grid[3]) for head, grid in zip(layer.heads, layer.grids)]
    return golden_as(call, heads=heads)


@mistake("several-bottoms", "it reads only the first bottom; Caffe reads the second too")
def first_bottom_only(call: Call) -> Outputs:
    return golden_as(call, heads=layer_of(call).heads[:1])
