"""The known mistakes of the DetectionOutput of TextBoxes."""

from conformance import Call, Outputs
from conformance_forks.ssd.detection_output.golden import decode, select
from conformance_numpy.mistakes import Mistakes, golden_as, layer_of

mistake = Mistakes("DetectionOutput", "textboxes_detection_output")


@mistake("forward", "it does not clip the boxes, like SSD; TextBoxes clips them to the image")
def does_not_clip(call: Call) -> Outputs:
    return golden_as(call, clips=False)


@mistake("forward", "it clips the boxes before suppression; TextBoxes clips them after it")
def clips_first(call: Call) -> Outputs:
    layer, (offsets, scores, priors) = layer_of(call), call.bottoms[:3]
    boxes = decode(layer, layer.read_offsets(offsets), *layer.read_priors(priors))
    return Outputs([select(layer, boxes.clip(0, 1), layer.read_scores(scores))])


@mistake("nothing-found", "it gives each image a row if nothing is found, like SSD; TextBoxes gives one row of -1")
def marks_each_image(call: Call) -> Outputs:
    return golden_as(call, marks_each_image=True)
