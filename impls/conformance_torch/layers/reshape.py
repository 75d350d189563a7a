import math
from collections.abc import Sequence

from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.reshape import Reshape


def reshape(bottom: Tensor, shape: Sequence[int], axis: int = 0, num_axes: int = -1) -> Tensor:
    """Caffe's Reshape: `shape` replaces `num_axes` axes from `axis` on. 0 copies a size and -1 is inferred."""
    given, rank = bottom.shape, bottom.dim()
    start = axis if axis >= 0 else rank + axis + 1
    stop = rank if num_axes == -1 else start + num_axes
    if not 0 <= start <= stop <= rank:
        raise Rejected(f"axis {axis} and num_axes {num_axes} do not fit the shape {tuple(given)}")
    sizes, inferred = list(given[:start]), 0
    for index, size in enumerate(shape, start):
        if size == -1:
            inferred += 1
        elif size < 0 or (size == 0 and index >= rank):
            raise Rejected(f"a blob of shape {tuple(given)} cannot be given the size {size} at axis {index}")
        sizes.append(given[index] if size == 0 else size)
    sizes += given[stop:]
    count, known = bottom.numel(), abs(math.prod(sizes))
    if inferred > 1 or (count % known != 0 if inferred else count != known):
        raise Rejected(f"the sizes {tuple(shape)} do not fit the {count} values of {tuple(given)}")
    return bottom.reshape(sizes)


def run(layer: Reshape, bottom: Tensor) -> list[Tensor]:
    return [reshape(bottom, layer.dims, layer.start, layer.stop - layer.start)]
