import torch.nn.functional as F
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.pspnet.interp.definition import Interp
from conformance_torch.dtypes import widened


def interp(
    bottom: Tensor,
    size: tuple[int, ...] | None = None,
    zoom_factor: int = 1,
    shrink_factor: int = 1,
    pad_beg: int = 0,
    pad_end: int = 0,
) -> Tensor:
    """PSPNet's Interp, to the (height, width) in `size` or else by the factors. A negative pad crops the bottom.

    The factors apply to the gaps between the cells, so a zoom of 8 turns 60 cells into 473.
    """
    if bottom.dim() > 4:
        raise Rejected(f"the bottom has {bottom.dim()} axes, and may have four at most")
    if pad_beg > 0 or pad_end > 0 or zoom_factor < 1 or shrink_factor < 1:
        raise Rejected("the pads cannot be positive, and the factors must be at least 1")
    image = bottom.reshape(*bottom.shape, *[1] * (4 - bottom.dim()))
    height, width = (side + pad_beg + pad_end for side in image.shape[2:])
    if height < 1 or width < 1:
        raise Rejected("pad_beg and pad_end leave nothing of the bottom")
    image = image.narrow(2, -pad_beg, height).narrow(3, -pad_beg, width)
    if size is None:
        size = tuple((side - 1) // shrink_factor * zoom_factor + 1 for side in (height, width))
    if size[0] == height and size[1] == width:
        return image.clone()
    # In 16 bits Torch would round the weights, and add up the gradient in that type.
    return F.interpolate(widened(image), size, mode="bilinear", align_corners=True).to(bottom.dtype)


def run(layer: Interp, bottom: Tensor) -> list[Tensor]:
    return [interp(bottom, layer.size, layer.zoom, layer.shrink, -layer.crop_begin, -layer.crop_end)]
