import math

from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.flatten import Flatten
from conformance_torch.checks import canonical_axis


def flatten(bottom: Tensor, axis: int = 1, end_axis: int = -1) -> Tensor:
    """Caffe's Flatten: merges the axes from `axis` to `end_axis`, inclusive. Merging none inserts a unit axis."""
    start, stop = canonical_axis(axis, bottom), canonical_axis(end_axis, bottom) + 1
    if stop < start:
        raise Rejected(f"end_axis {end_axis} is before axis {axis}")
    shape = bottom.shape
    return bottom.reshape(*shape[:start], math.prod(shape[start:stop]), *shape[stop:])


def run(layer: Flatten, bottom: Tensor) -> list[Tensor]:
    return [flatten(bottom, layer.axis, layer.stop - 1)]
