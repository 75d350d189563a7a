from torch import Tensor

from conformance.layers.bvlc.split import Split
from conformance_torch.layers import defined


def split(bottom: Tensor, tops: int = 2) -> list[Tensor]:
    """Caffe's Split: `tops` views of the whole bottom. Caffe's name for `torch.split` is Slice."""
    return run(defined("Split", bottom, tops=tops), bottom)


def run(layer: Split, bottom: Tensor) -> list[Tensor]:
    return [bottom.view_as(bottom) for _ in range(layer.top_count)]
