from collections.abc import Sequence

from torch import Tensor

from conformance_forks.faceboxes.faceboxes_prior_box.definition import PriorBox
from conformance_forks.ssd.prior_box import torch as ssd


def cell_boxes(
    min_sizes: Sequence[float], max_sizes: Sequence[float] = (), ratios: Sequence[float] = ()
) -> list[ssd.Box]:
    """The boxes of one cell in FaceBoxes, for SSD's `prior_box`."""
    boxes: list[ssd.Box] = []
    for index, size in enumerate(min_sizes):
        shifts = range(-16, 16, int(size) // 4) if size in (32, 64) else range(1)
        boxes += [(x, y, size - 1, size - 1) for y in shifts for x in shifts]
        boxes += ssd.cell_boxes([size], max_sizes[index : index + 1], ratios)[1:]
    return boxes


def run(layer: PriorBox, features: Tensor, image: Tensor) -> list[Tensor]:
    return [ssd.place(layer, features, image, cell_boxes(layer.min_sizes, layer.max_sizes, layer.ratios))]
