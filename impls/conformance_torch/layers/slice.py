from collections.abc import Sequence

from torch import Tensor

from conformance.layers.bvlc.slice import Slice
from conformance_torch.layers import defined


def slice(bottom: Tensor, tops: int | None = None, axis: int = 1, slice_point: Sequence[int] = ()) -> list[Tensor]:
    """Caffe's Slice: views of the pieces between the positions `slice_point`, or else of `tops` equal pieces."""
    count = len(slice_point) + 1 if tops is None else tops
    param = {"axis": axis, "slice_point": list(slice_point)}
    return run(defined("Slice", bottom, tops=count, slice_param=param), bottom)


def run(layer: Slice, bottom: Tensor) -> list[Tensor]:
    return list(bottom.split(layer.sizes, layer.axis))
