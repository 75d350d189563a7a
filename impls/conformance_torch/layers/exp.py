from torch import Tensor

from conformance.layers.bvlc.exp import Exp
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import affine, widened


def exp(x: Tensor, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Exp, base ^ (scale * x + shift). A base of -1 stands for e."""
    return run(defined("Exp", x, exp_param={"base": base, "scale": scale, "shift": shift}), x)[0]


def run(layer: Exp, x: Tensor) -> list[Tensor]:
    return [affine(affine(widened(x), layer.inner_scale).exp(), layer.outer_scale).to(x.dtype)]
