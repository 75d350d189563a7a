from torch import Tensor

from conformance.layers.bvlc.filter import Filter
from conformance_torch.layers import defined


def filter(*bottoms: Tensor, selector: Tensor) -> list[Tensor]:
    """Caffe's Filter: the rows of each bottom where `selector` is not zero. Waits for the device to count them."""
    return run(defined("Filter", *bottoms, selector, tops=len(bottoms)), *bottoms, selector)


def run(layer: Filter, *bottoms: Tensor) -> list[Tensor]:
    *filtered, selector = bottoms
    rows = (selector.flatten() != 0).nonzero()[:, 0]
    return [bottom.index_select(0, rows) for bottom in filtered]
