"""PriorBox lays the same few boxes on each cell of a map. It reads only the shapes of its bottoms.

    step    = the given one, or image size / map size
    centre  = (index of the cell + offset) * step
    y[0, 0] = (centre - side / 2, centre + side / 2) / image size, as (xmin, ymin, xmax, ymax) for each box of each cell
    y[0, 1] = the four variances, once for each box

For each min_size, a cell has a square of that side, then one of side sqrt(min_size * max_size), and then a box of
min_size * sqrt(ratio) by min_size / sqrt(ratio) for each aspect ratio. The sizes lose their fractions first.
"""

import math
from collections.abc import Sequence

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.ssd.prior_box.definition import PriorBox
from conformance_numpy.layers import Pass

Box = tuple[float, float, float, float]  # In pixels: x and y from the centre of the cell, width and height.


def run(layer: PriorBox, features: Array, image: Array) -> Pass:
    boxes = [box for index in range(len(layer.min_sizes)) for box in boxes_of_size(layer, index)]
    return [top(layer, corners(layer, boxes), features)], None


def boxes_of_size(layer: PriorBox, index: int) -> list[Box]:
    """The boxes that one min_size gives each cell."""
    size = layer.min_sizes[index]
    squares = [size, math.sqrt(size * layer.max_sizes[index])] if layer.max_sizes else [size]
    others = [(size * math.sqrt(ratio), size / math.sqrt(ratio)) for ratio in layer.ratios]
    return [(0, 0, width, height) for width, height in [*zip(squares, squares), *others]]


def steps(layer: PriorBox) -> Sequence[float]:
    """The pixels from one row of cells to the next, and from one column to the next."""
    return layer.given_step or [pixels / cells for pixels, cells in zip(layer.image, layer.cells)]


def corners(layer: PriorBox, boxes: Sequence[Box]) -> Array:
    """The boxes on every cell, as (rows, columns, boxes, 4)."""
    (step_y, step_x), (image_height, image_width) = steps(layer), layer.image
    row, column = np.indices(layer.cells)[..., None]
    shift_x, shift_y, width, height = np.transpose(boxes)
    x, y = (column + layer.offset) * step_x + shift_x, (row + layer.offset) * step_y + shift_y
    pixels = np.stack([x - width / 2, y - height / 2, x + width / 2, y + height / 2], axis=-1)
    return pixels / [image_width, image_height, image_width, image_height]


def top(layer: PriorBox, boxes: Array, like: Array) -> Array:
    """The boxes, clipped if the layer says so, followed by their variances."""
    halves = [boxes.clip(0, 1) if layer.clip else boxes, np.broadcast_to(layer.variances, boxes.shape)]
    return np.array(halves, like.dtype).reshape(1, 2, -1)
