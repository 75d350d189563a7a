from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.swish import Swish
from conformance_torch.dtypes import widened


def swish(x: Tensor, beta: float = 1.0) -> Tensor:
    """Swish, of Caffe's master: x * sigmoid(beta * x)."""
    if beta == 1:
        return functional.silu(x)
    wide = widened(x)
    return (wide * (wide * beta).sigmoid_()).to(x.dtype)


def run(layer: Swish, x: Tensor) -> list[Tensor]:
    return [swish(x, layer.beta)]
