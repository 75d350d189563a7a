"""The known mistakes of the PriorBox with fixed sizes and densities."""

from conformance import Call, Outputs
from conformance_forks.faceboxes_lqy.faceboxes_lqy_prior_box.golden import cell_boxes, within_the_image
from conformance_forks.ssd.prior_box.golden import Box, corners, top
from conformance_numpy.mistakes import Mistakes, layer_of, only_if

mistake = Mistakes("PriorBox", "faceboxes_lqy_prior_box")


def own_boxes(call: Call) -> list[Box]:
    only_if(layer_of(call).fixed_sizes)
    return cell_boxes(layer_of(call))


def placed(call: Call, boxes: list[Box]) -> Outputs:
    return Outputs([top(layer_of(call), within_the_image(corners(layer_of(call), boxes)), call.bottoms[0])])


@mistake("forward", "its boxes leave the image; the fork clamps those of a fixed_size even without clip")
def does_not_clamp(call: Call) -> Outputs:
    return Outputs([top(layer_of(call), corners(layer_of(call), own_boxes(call)), call.bottoms[0])])


@mistake("density", "it goes through the dense boxes column by column; the fork goes row by row")
def dense_by_columns(call: Call) -> Outputs:
    return placed(call, [(y, x, width, height) for x, y, width, height in own_boxes(call)])


@mistake("density", "it spaces the dense boxes by size / density; the fork rounds that and half the size down")
def exact_shifts(call: Call) -> Outputs:
    layer, boxes, centres = layer_of(call), own_boxes(call), []
    for size, density in zip(layer.fixed_sizes, layer.densities):
        shifts = [size / density * (i + 0.5) - size / 2 for i in range(density)]
        centres += [(x, y) for y in shifts for x in shifts] * (len(layer.fixed_ratios) or 1 + len(layer.ratios))
    return placed(call, [(x, y, width, height) for (x, y), (_, _, width, height) in zip(centres, boxes)])
