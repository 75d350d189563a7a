from torch import Tensor

from conformance.layers.bvlc.batch_reindex import BatchReindex
from conformance_torch.checks import check_axis_count


def batch_reindex(bottom: Tensor, indices: Tensor) -> Tensor:
    """Caffe's BatchReindex: the rows of `bottom` at `indices`, which are truncated if they are fractions."""
    check_axis_count("bottom", bottom, 1)
    check_axis_count("indices", indices, 1, 1)
    return bottom.index_select(0, indices.long())


def run(layer: BatchReindex, bottom: Tensor, indices: Tensor) -> list[Tensor]:
    return [batch_reindex(bottom, indices)]
