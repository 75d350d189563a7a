from collections.abc import Sequence

from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.slice import Slice
from conformance_torch.checks import canonical_axis


def slice(bottom: Tensor, tops: int | None = None, axis: int = 1, slice_point: Sequence[int] = ()) -> list[Tensor]:
    """Caffe's Slice: views of the pieces between the positions `slice_point`, or else of `tops` equal pieces."""
    axis = canonical_axis(axis, bottom)
    length, points = bottom.shape[axis], list(slice_point)
    if tops is None:
        tops = len(points) + 1
    if points:
        if len(points) != tops - 1:
            raise Rejected(f"{len(points)} slice points for {tops} tops")
        sizes = [stop - start for start, stop in zip([0, *points], [*points, length])]
        if any(size < 1 for size in sizes):
            raise Rejected(f"the slice points {points} must rise strictly between 0 and {length}")
    else:
        if tops < 1 or length % tops != 0:
            raise Rejected(f"{tops} tops do not divide an axis of {length}")
        sizes = [length // tops for _ in range(tops)]
    return list(bottom.split_with_sizes(sizes, axis))


def run(layer: Slice, bottom: Tensor) -> list[Tensor]:
    return slice(bottom, layer.top_count, layer.axis, layer.points)
