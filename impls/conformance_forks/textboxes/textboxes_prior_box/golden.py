"""PriorBox in TextBoxes follows each of SSD's boxes with a copy half a step further down, for lines of text.

There is one min_size, the sizes keep their fractions, and `clip` is true by default.
"""

from conformance.schema.blobs import Array
from conformance_forks.ssd.prior_box.golden import boxes_of_size, corners, steps, top
from conformance_forks.textboxes.textboxes_prior_box.definition import PriorBox
from conformance_numpy.layers import Pass


def run(layer: PriorBox, features: Array, image: Array) -> Pass:
    downs = (0, steps(layer)[0] / 2)
    boxes = [(x, y + down, width, height) for x, y, width, height in boxes_of_size(layer, 0) for down in downs]
    return [top(layer, corners(layer, boxes), features)], None
