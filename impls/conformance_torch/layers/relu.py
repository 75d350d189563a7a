from __future__ import annotations  # PyTorch 2.6 cannot compile the evaluation of an inner function's annotations.

import math

import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.relu import ReLU
from conformance_torch.gradients import needs_gradient, with_gradient
from conformance_torch.layers._neuron import mask
from conformance_torch.layers._values import known_finite


def relu(x: Tensor, negative_slope: float = 0.0) -> Tensor:
    """Caffe's ReLU, max(x, 0) + negative_slope * min(x, 0).

    Unlike Torch's, it gives NaN for -inf at slope 0, and no gradient to NaN.
    """
    # With a finite slope, `leaky_relu` differs only in its gradient at NaN, which is the slope.
    nan_is_harmless = negative_slope == 0 or not needs_gradient(x) or known_finite(x)
    if math.isfinite(negative_slope) and nan_is_harmless:
        return functional.leaky_relu(x, negative_slope)

    def forward(x: Tensor) -> Tensor:
        return x.relu() + negative_slope * x.clamp(max=0)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        slopes = mask(torch.gt, x, 0).add_(mask(torch.le, x, 0), alpha=negative_slope)
        return [slopes.mul_(diff)]

    return with_gradient(forward, backward, x)


def run(layer: ReLU, x: Tensor) -> list[Tensor]:
    return [relu(x, layer.slope)]
