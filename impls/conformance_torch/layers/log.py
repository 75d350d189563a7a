from torch import Tensor

from conformance.layers.bvlc.log import Log
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import affine, widened


def log(x: Tensor, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Log, the logarithm of scale * x + shift. A base of -1 stands for e."""
    return run(defined("Log", x, log_param={"base": base, "scale": scale, "shift": shift}), x)[0]


def run(layer: Log, x: Tensor) -> list[Tensor]:
    return [affine(affine(widened(x), layer.scale, layer.shift).log(), layer.base_scale).to(x.dtype)]
