from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.segnet.segnet_upsample.definition import Upsample


class _Scatter(torch.autograd.Function):
    """Scatters along the last axis. Of values with one index the last stays, where `Tensor.scatter` keeps any."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, cells: Tensor, count: int) -> Tensor:
        ctx.save_for_backward(cells)
        numbers = torch.arange(1, cells.shape[2] + 1, device=cells.device).expand_as(cells)
        last = cells.new_zeros((*cells.shape[:2], count)).scatter_reduce(2, cells, numbers, "amax")
        return F.pad(values, (1, 0)).gather(2, last)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None, None]:
        return diff.gather(2, ctx.saved_tensors[0]), None, None


def upsample(
    bottom: Tensor,
    mask: Tensor,
    size: tuple[int, int] | None = None,
    scale: tuple[int, int] = (2, 2),
    pad_out: tuple[bool, bool] = (False, False),
) -> Tensor:
    """SegNet's Upsample, to the (height, width) in `size`, or else to the bottom's times `scale`, less `pad_out`.

    `mask` holds indices into the top's plane, as integers or floats. 16-bit floats cannot hold those of a large plane.
    """
    if bottom.dim() != 4 or bottom.shape != mask.shape:
        raise Rejected(f"the bottom and the mask need one shape of four axes, not {bottom.shape} and {mask.shape}")
    if size is None:
        size = bottom.shape[2] * scale[0] - int(pad_out[0]), bottom.shape[3] * scale[1] - int(pad_out[1])
    top: Tensor = _Scatter.apply(bottom.flatten(2), mask.flatten(2).long(), size[0] * size[1])
    return top.reshape(*bottom.shape[:2], *size)


def run(layer: Upsample, bottom: Tensor, mask: Tensor) -> list[Tensor]:
    return [upsample(bottom, mask, layer.size if layer.has_size else None, layer.scale, layer.pad_out)]
