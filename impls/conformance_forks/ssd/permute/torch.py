from collections.abc import Sequence

from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.ssd.permute.definition import Permute


def permute(bottom: Tensor, order: Sequence[int] = ()) -> Tensor:
    """SSD's Permute, as a view. The axes that `order` leaves out follow it in ascending order."""
    axes = [*order, *(axis for axis in range(bottom.dim()) if axis not in order)]
    if len(axes) != bottom.dim():
        raise Rejected(f"the order {list(order)} does not fit a bottom with {bottom.dim()} axes")
    return bottom.permute(axes)


def run(layer: Permute, bottom: Tensor) -> list[Tensor]:
    return [permute(bottom, layer.order)]
