import math

import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.elu import ELU
from conformance_torch.layers._neuron import with_gradient
from conformance_torch.layers._values import known_finite


def elu(x: Tensor, alpha: float = 1.0) -> Tensor:
    """Caffe's ELU. Unlike Torch's, its gradient is NaN at +inf and at NaN."""

    # On the positive side Caffe adds alpha * 0 to the top and (alpha + top) * 0 to the slope.
    def forward(x: Tensor) -> Tensor:
        return functional.elu(x, alpha) if math.isfinite(alpha) else x.relu() + alpha * (x.clamp(max=0).exp() - 1)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        gradient = torch.ops.aten.elu_backward(diff, alpha, 1, 1, False, x)
        return [gradient if math.isfinite(alpha) and known_finite(x) else gradient.add_(x.relu(), alpha=alpha * 0)]

    return with_gradient(forward, backward, x)


def run(layer: ELU, x: Tensor) -> list[Tensor]:
    return [elu(x, layer.alpha)]
