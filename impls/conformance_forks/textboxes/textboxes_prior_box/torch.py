from collections.abc import Sequence

from torch import Tensor

from conformance_forks.ssd.prior_box import torch as ssd
from conformance_forks.textboxes.textboxes_prior_box.definition import PriorBox
from conformance_torch.checks import legacy_shape


def prior_box(
    features: Tensor,
    image_size: Sequence[float],
    boxes: Sequence[ssd.Box],
    variances: Sequence[float] = (0.1, 0.1, 0.1, 0.1),
    clip: bool = True,
) -> Tensor:
    """The PriorBox of TextBoxes: SSD's, with a copy of each box half a cell further down."""
    half = image_size[0] / legacy_shape(features)[2] / 2
    doubled = [(x, y + down, width, height) for x, y, width, height in boxes for down in (0.0, half)]
    return ssd.prior_box(features, image_size, doubled, variances, clip=clip)


def run(layer: PriorBox, features: Tensor, image: Tensor) -> list[Tensor]:
    boxes = ssd.cell_boxes(layer.min_sizes, layer.max_sizes, layer.ratios)
    return [prior_box(features, legacy_shape(image)[2:], boxes, layer.variances, layer.clip)]
