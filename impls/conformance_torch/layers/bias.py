from torch import Tensor

from conformance.layers.bvlc.bias import Bias
from conformance_torch.layers._operand import aligned


def bias(bottom: Tensor, bias: Tensor, axis: int = 1) -> Tensor:
    """Caffe's Bias. The shape of `bias`, learned or a second bottom, is that of the bottom from `axis` on."""
    return bottom + aligned(bias, bottom, axis)


def run(layer: Bias, bottom: Tensor, operand: Tensor) -> list[Tensor]:
    return [bias(bottom, operand, layer.axis)]
