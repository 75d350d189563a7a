"""PriorBox in this FaceBoxes is SSD's, unless it has fixed sizes. Each of those gives a grid of boxes for each ratio.

    shift  = floor(fixed_size / density)
    centre = the cell's + shift * (i + 0.5) - floor(fixed_size / 2), for each i below the density, row by row

The ratios are the fixed_ratio if there is one. Otherwise they are a square, which alone loses the fraction of its size,
and then the aspect ratios. Even without `clip`, no xmin or ymin is below 0, and no xmax or ymax is above 1.
"""

import math

import numpy as np

from conformance.schema.blobs import Array
from conformance_forks.faceboxes_lqy.faceboxes_lqy_prior_box.definition import PriorBox
from conformance_forks.ssd.prior_box import golden as ssd
from conformance_numpy.layers import Pass


def run(layer: PriorBox, features: Array, image: Array) -> Pass:
    if not layer.fixed_sizes:
        return ssd.run(layer, features, image)
    return [ssd.top(layer, within_the_image(ssd.corners(layer, cell_boxes(layer))), features)], None


def cell_boxes(layer: PriorBox) -> list[ssd.Box]:
    boxes: list[ssd.Box] = []
    for size, density in zip(layer.fixed_sizes, layer.densities):
        shifts = [size // density * (i + 0.5) - size // 2 for i in range(density)]
        sides = [(size * math.sqrt(ratio), size / math.sqrt(ratio)) for ratio in layer.fixed_ratios or layer.ratios]
        if not layer.fixed_ratios:
            sides.insert(0, (math.floor(size), math.floor(size)))
        boxes += [(x, y, width, height) for width, height in sides for y in shifts for x in shifts]
    return boxes


def within_the_image(corners: Array) -> Array:
    return corners.clip([0, 0, -np.inf, -np.inf], [np.inf, np.inf, 1, 1])
