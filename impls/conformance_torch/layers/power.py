import math

import torch
from torch import Tensor

from conformance.layers.power import Power
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import affine, widened, with_gradient


def power(x: Tensor, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Power, (scale * x + shift) ^ power. At a base of 0 the gradient is NaN unless power is 1 or 2."""
    return run(defined("Power", x, power_param={"power": power, "scale": scale, "shift": shift}), x)[0]


def _raised(base: Tensor, power: float) -> Tensor:
    """C's pow. Torch takes a square root for the powers 0.5 and -0.5, which differs at -inf and -0."""
    if abs(power) == 0.5:
        return base.nan_to_num(math.nan, math.inf, math.inf).pow_(power).abs_()
    return base**power


def run(layer: Power, x: Tensor) -> list[Tensor]:
    def constant(x: Tensor) -> Tensor:
        return torch.full_like(x, layer.shift) ** torch.full_like(x, layer.power)

    def backward(diff: Tensor, base: Tensor) -> list[Tensor]:
        return [(_raised(base, layer.power) / base).mul_(layer.power).mul_(diff)]

    if layer.is_constant:
        return [with_gradient(constant, lambda diff, x: [torch.zeros_like(x)], widened(x)).to(x.dtype)]
    top = affine(widened(x), layer.scale, layer.shift)
    if layer.power == 2:
        top = top**2
    elif layer.power != 1:
        top = with_gradient(lambda base: _raised(base, layer.power), backward, top)
    return [top.to(x.dtype)]
