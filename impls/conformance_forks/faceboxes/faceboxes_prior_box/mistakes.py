"""The known mistakes of the PriorBox of FaceBoxes."""

from conformance import Call, Outputs
from conformance_forks.faceboxes.faceboxes_prior_box.golden import SHIFTS, cell_boxes
from conformance_forks.ssd.prior_box.golden import Box, corners, top
from conformance_numpy.mistakes import Mistakes, layer_of

mistake = Mistakes("PriorBox", "faceboxes_prior_box")


def placed(call: Call, boxes: list[Box]) -> Outputs:
    return Outputs([top(layer_of(call), corners(layer_of(call), boxes), call.bottoms[0])])


@mistake("forward", "its squares have the side min_size, as in SSD; in FaceBoxes they are one pixel smaller")
def whole_squares(call: Call) -> Outputs:
    return placed(call, cell_boxes(layer_of(call), SHIFTS, smaller_by=0))


@mistake("dense", "it makes one square of each size; FaceBoxes makes 16 of the size 32 and 4 of the size 64")
def one_square_each(call: Call) -> Outputs:
    return placed(call, cell_boxes(layer_of(call), {}))


@mistake("dense", "it centres the dense squares on the cell; in FaceBoxes they start 16 pixels before its centre")
def symmetric_grids(call: Call) -> Outputs:
    return placed(call, cell_boxes(layer_of(call), {32: [-12, -4, 4, 12], 64: [-8, 8]}))


@mistake("dense", "it goes through the dense squares column by column; FaceBoxes goes row by row")
def dense_by_columns(call: Call) -> Outputs:
    return placed(call, [(y, x, width, height) for x, y, width, height in cell_boxes(layer_of(call), SHIFTS)])
