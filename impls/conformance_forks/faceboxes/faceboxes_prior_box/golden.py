"""PriorBox in FaceBoxes is SSD's with other squares for each min_size.

Their side is min_size - 1. The size 32 has 4 x 4 of them, 8 pixels apart, and the size 64 has 2 x 2, 16 pixels apart.
Both grids start 16 pixels above and to the left of the cell's centre, so neither is symmetric about it.
"""

from conformance.schema.blobs import Array
from conformance_forks.faceboxes.faceboxes_prior_box.definition import PriorBox
from conformance_forks.ssd.prior_box.golden import Box, boxes_of_size, corners, top
from conformance_numpy.layers import Pass

SHIFTS: dict[float, list[float]] = {32: [-16, -8, 0, 8], 64: [-16, 0]}


def run(layer: PriorBox, features: Array, image: Array) -> Pass:
    return [top(layer, corners(layer, cell_boxes(layer, SHIFTS)), features)], None


def cell_boxes(layer: PriorBox, shifts_by_size: dict[float, list[float]], smaller_by: int = 1) -> list[Box]:
    boxes: list[Box] = []
    for index, size in enumerate(layer.min_sizes):
        shifts, side = shifts_by_size.get(size, [0]), size - smaller_by
        boxes += [(x, y, side, side) for y in shifts for x in shifts]
        boxes += boxes_of_size(layer, index)[1:]
    return boxes
