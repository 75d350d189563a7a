from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import math

import torch
from torch import Tensor

from conformance.layers.bvlc.power import Power
from conformance_torch.dtypes import cast, single, widened
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._neuron import affine


def power(x: Tensor, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Tensor:
    """Caffe's Power, (scale * x + shift) ^ power. At a base of 0 the gradient is NaN unless power is 1 or 2."""
    exponent, factor, offset = single(power), single(scale), single(shift)
    diff_scale = single(exponent * factor)

    def forward(x: Tensor) -> Tensor:
        if diff_scale == 0:  # Caffe does not read x then.
            return torch.full_like(x, offset) ** torch.full_like(x, exponent)
        return _raised(affine(x, factor, offset), exponent)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        if diff_scale == 0:
            return [torch.zeros_like(x)]
        if offset == 0:
            return [forward(x).div_(x).mul_(exponent).mul_(diff)]
        base = affine(x, factor, offset)
        return [_raised(base, exponent).div_(base).mul_(diff_scale).mul_(diff)]

    if diff_scale != 0 and (exponent == 1 or exponent == 2):  # Caffe's gradient is then autograd's.
        return cast(forward(widened(x)), x.dtype)
    return cast(with_gradient(forward, backward, widened(x)), x.dtype)


def _raised(base: Tensor, exponent: float) -> Tensor:
    """C's pow. Torch takes a square root for the powers 0.5 and -0.5, which differs at -inf and -0."""
    if abs(exponent) == 0.5:
        return base.nan_to_num(math.nan, math.inf, math.inf).pow_(exponent).abs_()
    return base if exponent == 1 else base.pow(exponent)


def run(layer: Power, x: Tensor) -> list[Tensor]:
    return [power(x, layer.power, layer.scale, layer.shift)]
