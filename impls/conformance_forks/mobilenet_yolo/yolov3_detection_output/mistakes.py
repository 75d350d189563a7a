"""The known mistakes of Yolov3DetectionOutput."""

from conformance import Call, Outputs
from conformance_forks.mobilenet_yolo.detection.mistakes import add_shared_mistakes, scored_by
from conformance_forks.mobilenet_yolo.yolo_detection_output import golden as yolov2
from conformance_forks.mobilenet_yolo.yolov3_detection_output.golden import scores_of
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of, only_if, setting
from conformance_numpy.mistakes.moves import variation

mistake = Mistakes("Yolov3DetectionOutput", "yolov3_detection_output")
add_shared_mistakes(mistake, scores_of)


@mistake("classes", "it takes a softmax over the classes, as YOLOv2 does; Caffe takes the sigmoid of each")
def softmax_of_classes(call: Call) -> Outputs:
    return scored_by(call, yolov2.scores_of)


@mistake("mask", "it takes the anchors in the order of biases; Caffe picks them by mask")
def ignores_the_mask(call: Call) -> Outputs:
    count = layer_of(call).boxes * len(call.bottoms)
    return variation(call, setting("yolov3_detection_output_param", mask=list(range(count))))


@mistake("several-bottoms", "it takes the first anchors_scale for every bottom; Caffe has one for each")
def one_stride(call: Call) -> Outputs:
    heads = layer_of(call).heads
    return golden_as(call, heads=[head._replace(stride=heads[0].stride) for head in heads])


@mistake("oblong-grid", "it divides a box's height by the net's width; Caffe divides by the net's height")
def square_net(call: Call) -> Outputs:
    layer = layer_of(call)
    only_if(any(grid[2] != grid[3] for grid in layer.grids))
    heads = [
        head._replace(anchors=[(width, height * grid[2] / grid[3]) for width, height in head.anchors])
        for head, grid in zip(layer.heads, layer.grids)
    ]
    return golden_as(call, heads=heads)
