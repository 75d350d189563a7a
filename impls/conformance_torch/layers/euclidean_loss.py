from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.euclidean_loss import EuclideanLoss
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def euclidean_loss(first: Tensor, second: Tensor) -> Tensor:
    """Caffe's EuclideanLoss: the sum of squared differences over twice the batch size."""
    return run(defined("EuclideanLoss", first, second), first, second)[0]


def run(layer: EuclideanLoss, first: Tensor, second: Tensor) -> list[Tensor]:
    total = functional.mse_loss(first.to(wide(first)), second.reshape(first.shape).to(wide(first)), reduction="sum")
    return [(total / (2 * layer.batch)).to(first.dtype)]
