from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import math

import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.elu import ELU
from conformance_torch.gradients import with_gradient


def elu(x: Tensor, alpha: float = 1.0) -> Tensor:
    """Caffe's ELU, max(x, 0) + alpha * (exp(min(x, 0)) - 1). Unlike Torch's, its gradient is NaN at +inf and NaN."""

    def forward(x: Tensor) -> Tensor:
        if math.isfinite(alpha):
            return functional.elu(x, alpha)
        return x.relu() + alpha * (x.clamp(max=0).exp() - 1)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        # On the positive side Caffe adds (alpha + top) * 0 to the slope.
        return [torch.ops.aten.elu_backward(diff, alpha, 1, 1, False, x).add_(x.relu(), alpha=alpha * 0)]

    return with_gradient(forward, backward, x)


def run(layer: ELU, x: Tensor) -> list[Tensor]:
    return [elu(x, layer.alpha)]
