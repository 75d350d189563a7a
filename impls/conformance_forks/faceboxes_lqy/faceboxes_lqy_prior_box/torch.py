import math
from collections.abc import Sequence

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.faceboxes_lqy.faceboxes_lqy_prior_box.definition import PriorBox
from conformance_forks.ssd.prior_box import torch as ssd


def cell_boxes(
    sizes: Sequence[float], densities: Sequence[int], ratios: Sequence[float] = (), square: bool = True
) -> list[ssd.Box]:
    """The boxes that fixed sizes give one cell, for SSD's `prior_box`. A fixed_ratio comes without the `square`."""
    if len(densities) < len(sizes):
        raise Rejected("give one density for each size")
    boxes: list[ssd.Box] = []
    for size, density in zip(sizes, densities):
        shift = int(size / density)
        first = shift / 2 - int(size / 2)
        sides: list[tuple[float, float]] = [(int(size), int(size))] if square else []
        for width, height in sides + [(size * math.sqrt(ratio), size / math.sqrt(ratio)) for ratio in ratios]:
            for row in range(density):
                boxes += [(first + column * shift, first + row * shift, width, height) for column in range(density)]
    return boxes


def clamp_outer_sides(priors: Tensor) -> Tensor:
    """A top of `prior_box` with no minimum below 0 and no maximum above 1."""
    boxes, variances = priors.reshape(2, -1, 4).unbind()
    boxes = torch.cat([boxes[:, :2].clamp(min=0), boxes[:, 2:].clamp(max=1)], dim=1)
    return torch.stack([boxes, variances]).reshape(1, 2, -1)


def run(layer: PriorBox, features: Tensor, image: Tensor) -> list[Tensor]:
    if not layer.fixed_sizes:
        return ssd.run(layer, features, image)
    boxes = cell_boxes(layer.fixed_sizes, layer.densities, layer.fixed_ratios or layer.ratios, not layer.fixed_ratios)
    return [clamp_outer_sides(ssd.place(layer, features, image, boxes))]
