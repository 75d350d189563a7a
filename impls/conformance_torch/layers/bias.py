from torch import Tensor

from conformance.layers.bvlc.bias import Bias
from conformance_torch.layers import defined


def bias(bottom: Tensor, bias: Tensor, axis: int = 1) -> Tensor:
    """Caffe's Bias. The shape of `bias`, learned or a second bottom, is that of the bottom from `axis` on."""
    return run(defined("Bias", bottom, bias, bias_param={"axis": axis}), bottom, bias)[0]


def run(layer: Bias, bottom: Tensor, bias: Tensor) -> list[Tensor]:
    return [bottom + bias.reshape(layer.aligned)]
