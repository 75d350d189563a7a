from collections.abc import Sequence

from torch import Tensor

from conformance.layers.bvlc.reshape import Reshape
from conformance_torch.layers import defined


def reshape(bottom: Tensor, shape: Sequence[int], axis: int = 0, num_axes: int = -1) -> Tensor:
    """Caffe's Reshape: `shape` replaces `num_axes` axes from `axis` on. 0 copies a size and -1 is inferred."""
    param = {"shape": {"dim": list(shape)}, "axis": axis, "num_axes": num_axes}
    return run(defined("Reshape", bottom, reshape_param=param), bottom)[0]


def run(layer: Reshape, bottom: Tensor) -> list[Tensor]:
    return [bottom.reshape(layer.top_shapes[0])]
