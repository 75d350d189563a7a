import math

import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.elu import ELU
from conformance_torch.layers._neuron import with_gradient


def elu(x: Tensor, alpha: float = 1.0) -> Tensor:
    """Caffe's ELU. Unlike Torch's, its gradient is NaN at +inf and at NaN."""

    def forward(x: Tensor) -> Tensor:
        return functional.elu(x, alpha)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        gradient = torch.ops.aten.elu_backward(diff, alpha, 1, 1, False, x)
        return [gradient.add_(x.clamp(min=0), alpha=0)]  # Caffe adds top * 0 on the positive side.

    if not math.isfinite(alpha):  # Caffe multiplies it by 0 on the positive side.
        return x.clamp(min=0) + alpha * (x.clamp(max=0).exp() - 1) + x * 0 * 0
    return with_gradient(forward, backward, x)


def run(layer: ELU, x: Tensor) -> list[Tensor]:
    return [elu(x, layer.alpha)]
