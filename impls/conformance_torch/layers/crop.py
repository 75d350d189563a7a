from collections.abc import Sequence

from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.crop import Crop
from conformance_torch.checks import canonical_axis, check_axis_count


def crop(bottom: Tensor, reference: Tensor, axis: int = 2, offset: int | Sequence[int] = 0) -> Tensor:
    """Caffe's Crop: a view of `bottom` with the sizes of `reference` from `axis` on, starting at `offset`."""
    axis = canonical_axis(axis, bottom)
    check_axis_count("reference", reference, bottom.dim())
    cropped = bottom.dim() - axis
    offsets = [offset] if isinstance(offset, int) else list(offset) or [0]
    if len(offsets) == 1:
        offsets = offsets * cropped
    if len(offsets) != cropped:
        raise Rejected(f"give offset once, or once for each of {cropped} axes")
    top = bottom
    for index, start in enumerate(offsets, axis):
        size, length = reference.shape[index], bottom.shape[index]
        if start < 0 or start + size > length:
            raise Rejected(f"a window of {size} at {start} does not fit in the {length} values of axis {index}")
        top = top.narrow(index, start, size)
    return top


def run(layer: Crop, bottom: Tensor, reference: Tensor) -> list[Tensor]:
    return [crop(bottom, reference, layer.axis, layer.offsets[layer.axis :])]
