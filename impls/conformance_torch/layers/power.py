import math

import torch
from torch import Tensor

from conformance.layers.bvlc.power import Power
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import affine, widened, with_gradient
from conformance_torch.layers._values import readable


def power(x: Tensor, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Power, (scale * x + shift) ^ power. At a base of 0 the gradient is NaN unless power is 1 or 2."""
    return run(defined("Power", x, power_param={"power": power, "scale": scale, "shift": shift}), x)[0]


def _raised(base: Tensor, power: float) -> Tensor:
    """C's pow. Torch takes a square root for the powers 0.5 and -0.5, which differs at -inf and -0."""
    if abs(power) == 0.5 and not (readable(base) and base.numel() and base.amin() > 0):
        return base.nan_to_num(math.nan, math.inf, math.inf).pow_(power).abs_()
    return base if power == 1 else base**power


def run(layer: Power, x: Tensor) -> list[Tensor]:
    def forward(x: Tensor) -> Tensor:
        if layer.is_constant:
            return torch.full_like(x, layer.shift) ** torch.full_like(x, layer.power)
        return _raised(affine(x, layer.scale, layer.shift), layer.power)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        if layer.is_constant:
            return [torch.zeros_like(x)]
        if layer.shift:
            base = affine(x, layer.scale, layer.shift)
            return [_raised(base, layer.power).div_(base).mul_(layer.diff_scale).mul_(diff)]
        return [forward(x).div_(x).mul_(layer.power).mul_(diff)]

    is_polynomial = layer.power in (1, 2) and not layer.is_constant  # Caffe's gradient is then autograd's.
    top = forward(widened(x)) if is_polynomial else with_gradient(forward, backward, widened(x))
    return [top.to(x.dtype)]
