from torch import Tensor

from conformance.layers.bvlc.flatten import Flatten
from conformance_torch.layers import defined


def flatten(bottom: Tensor, axis: int = 1, end_axis: int = -1) -> Tensor:
    """Caffe's Flatten: merges the axes from `axis` to `end_axis`, inclusive."""
    return run(defined("Flatten", bottom, flatten_param={"axis": axis, "end_axis": end_axis}), bottom)[0]


def run(layer: Flatten, bottom: Tensor) -> list[Tensor]:
    return [bottom.reshape(layer.top_shapes[0])]
