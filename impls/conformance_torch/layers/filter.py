from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.filter import Filter
from conformance_torch.checks import check_count, check_same_batch


def filter(*bottoms: Tensor, selector: Tensor) -> list[Tensor]:
    """Caffe's Filter: the rows of each bottom where `selector` is not zero. Waits for the device to count them."""
    if not bottoms:
        raise Rejected("filter takes at least one bottom beside the selector")
    for bottom in bottoms:
        check_same_batch(bottom, selector)
    check_count("selector", selector, selector.shape[0])
    rows = (selector.flatten() != 0).nonzero()[:, 0]
    return [bottom.index_select(0, rows) for bottom in bottoms]


def run(layer: Filter, *bottoms: Tensor) -> list[Tensor]:
    return filter(*bottoms[:-1], selector=bottoms[-1])
