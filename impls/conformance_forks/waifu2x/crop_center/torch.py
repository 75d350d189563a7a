from collections.abc import Sequence

from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.waifu2x.crop_center.definition import CropCenter


def crop_center(bottom: Tensor, crop_size: Sequence[int]) -> Tensor:
    """waifu2x's CropCenter: a view of `bottom` without `crop_size[i]` values at each end of axis i."""
    if bottom.dim() == 0 or len(crop_size) != bottom.dim():
        raise Rejected(f"give one crop_size for each axis of {tuple(bottom.shape)}, not {len(crop_size)}")
    top = bottom
    for axis, margin in enumerate(crop_size):
        if margin == 0:
            continue
        size = bottom.shape[axis] - 2 * margin
        if margin < 0 or size < 1:
            raise Rejected(f"a crop_size of {margin} does not fit the {bottom.shape[axis]} values of axis {axis}")
        top = top.narrow(axis, margin, size)
    return top


def run(layer: CropCenter, bottom: Tensor) -> list[Tensor]:
    return [crop_center(bottom, layer.margins)]
