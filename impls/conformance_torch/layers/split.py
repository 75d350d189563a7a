from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.split import Split


def split(bottom: Tensor, tops: int = 2) -> list[Tensor]:
    """Caffe's Split: `tops` views of the whole bottom. Caffe's name for `torch.split` is Slice."""
    if tops < 1:
        raise Rejected(f"split makes at least one top, not {tops}")
    return [bottom.view_as(bottom) for _ in range(tops)]


def run(layer: Split, bottom: Tensor) -> list[Tensor]:
    return split(bottom, layer.top_count)
