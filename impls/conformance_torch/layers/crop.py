from collections.abc import Sequence

from torch import Tensor

from conformance.layers.bvlc.crop import Crop
from conformance_torch.layers import defined


def crop(bottom: Tensor, reference: Tensor, axis: int = 2, offset: int | Sequence[int] = 0) -> Tensor:
    """Caffe's Crop: a view of `bottom` with the sizes of `reference` from `axis` on, starting at `offset`."""
    param = {"axis": axis, "offset": [offset] if isinstance(offset, int) else list(offset)}
    return run(defined("Crop", bottom, reference, crop_param=param), bottom, reference)[0]


def run(layer: Crop, bottom: Tensor, reference: Tensor) -> list[Tensor]:
    return [bottom[layer.window]]
