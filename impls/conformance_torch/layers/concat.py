import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.concat import Concat
from conformance_torch.checks import canonical_axis


def concat(*bottoms: Tensor, axis: int = 1) -> Tensor:
    """Caffe's Concat. Pass the older `concat_dim` as `axis`."""
    if not bottoms:
        raise Rejected("concat takes at least one bottom")
    axis = canonical_axis(axis, bottoms[0])
    first = bottoms[0].shape
    for bottom in bottoms[1:]:
        shape = bottom.shape
        if len(shape) != len(first) or shape[:axis] != first[:axis] or shape[axis + 1 :] != first[axis + 1 :]:
            raise Rejected(f"the shapes {tuple(first)} and {tuple(shape)} may differ only in axis {axis}")
    return torch.cat(bottoms, axis)


def run(layer: Concat, *bottoms: Tensor) -> list[Tensor]:
    return [concat(*bottoms, axis=layer.axis)]
