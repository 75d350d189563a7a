import math
from collections.abc import Sequence

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.ssd.prior_box.definition import PriorBox
from conformance_torch.checks import legacy_shape
from conformance_torch.dtypes import wide

Box = tuple[float, float, float, float]  # In pixels: x and y from the centre of the cell, width and height.


def cell_boxes(min_sizes: Sequence[float], max_sizes: Sequence[float] = (), ratios: Sequence[float] = ()) -> list[Box]:
    """The boxes of one cell in SSD's order. `ratios` are all the aspect ratios but 1, with the flipped ones."""
    if not min_sizes or len(max_sizes) not in (0, len(min_sizes)):
        raise Rejected("give at least one min_size, and no max_size or one for each")
    boxes: list[Box] = []
    for index, size in enumerate(min_sizes):
        boxes.append((0, 0, size, size))
        if max_sizes:
            side = math.sqrt(size * max_sizes[index])
            boxes.append((0, 0, side, side))
        boxes += [(0, 0, size * math.sqrt(ratio), size / math.sqrt(ratio)) for ratio in ratios]
    return boxes


def prior_box(
    features: Tensor,
    image_size: Sequence[float],
    boxes: Sequence[Box],
    variances: Sequence[float] = (0.1, 0.1, 0.1, 0.1),
    step: Sequence[float] | None = None,
    offset: float = 0.5,
    clip: bool = False,
) -> Tensor:
    """SSD's PriorBox: `boxes`, such as `cell_boxes([30], [60], [2, 0.5])`, on each cell of `features`.

    `image_size` and `step` are (height, width). SSD truncates its sizes to whole pixels, which the caller must do.
    """
    if len(variances) != 4:
        raise Rejected(f"give four variances, not {len(variances)}")
    dtype, device = wide(features), features.device
    (rows, columns), (height, width) = legacy_shape(features)[2:], image_size
    step_y, step_x = step or (height / rows, width / columns)
    x = (torch.arange(columns, dtype=dtype, device=device)[:, None] + offset) * step_x
    y = (torch.arange(rows, dtype=dtype, device=device)[:, None, None] + offset) * step_y
    from_centre = [(dx - w / 2, dy - h / 2, dx + w / 2, dy + h / 2) for dx, dy, w, h in boxes]
    left, upper, right, lower = torch.tensor(from_centre, dtype=dtype).to(device).unbind(1)
    ends = [(x + left) / width, (y + upper) / height, (x + right) / width, (y + lower) / height]
    corners = torch.stack([end.expand(rows, columns, len(boxes)) for end in ends], dim=-1)
    spread = torch.tensor(variances, dtype=dtype).to(device).expand_as(corners)
    return torch.stack([corners.clamp(0, 1) if clip else corners, spread]).reshape(1, 2, -1).to(features.dtype)


def place(layer: PriorBox, features: Tensor, image: Tensor, boxes: Sequence[Box]) -> Tensor:
    """`prior_box` with a layer's settings."""
    size = layer.given_image or legacy_shape(image)[2:]
    return prior_box(features, size, boxes, layer.variances, layer.given_step, layer.offset, layer.clip)


def run(layer: PriorBox, features: Tensor, image: Tensor) -> list[Tensor]:
    return [place(layer, features, image, cell_boxes(layer.min_sizes, layer.max_sizes, layer.ratios))]
