from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.bnll import BNLL


def bnll(x: Tensor) -> Tensor:
    """Caffe's BNLL, log(1 + exp(x)), which is Torch's `softplus` with Caffe's threshold."""
    return functional.softplus(x, threshold=50.0)


def run(layer: BNLL, x: Tensor) -> list[Tensor]:
    return [bnll(x)]
