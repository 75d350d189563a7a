from torch import Tensor

from conformance.layers.bvlc.batch_reindex import BatchReindex
from conformance_torch.layers import defined


def batch_reindex(bottom: Tensor, indices: Tensor) -> Tensor:
    """Caffe's BatchReindex: the rows of `bottom` at `indices`, which are truncated if they are fractions."""
    return run(defined("BatchReindex", bottom, indices), bottom, indices)[0]


def run(layer: BatchReindex, bottom: Tensor, indices: Tensor) -> list[Tensor]:
    return [bottom.index_select(0, indices.long())]
