from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.euclidean_loss import EuclideanLoss
from conformance_torch.checks import check_axis_count, check_count, check_same_batch
from conformance_torch.dtypes import cast, wide, widened


def euclidean_loss(first: Tensor, second: Tensor) -> Tensor:
    """Caffe's EuclideanLoss: the sum of squared differences over twice the batch size."""
    check_same_batch(first, second)
    check_axis_count("first", first, 1, 4)
    check_count("second", second, first.numel())
    total = functional.mse_loss(widened(first), cast(second.reshape_as(first), wide(first)), reduction="sum")
    return cast(total / (2 * first.shape[0]), first.dtype)


def run(layer: EuclideanLoss, first: Tensor, second: Tensor) -> list[Tensor]:
    return [euclidean_loss(first, second)]
