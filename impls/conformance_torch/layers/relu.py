import math

import torch
from torch import Tensor
from torch.nn import functional

from conformance.layers.bvlc.relu import ReLU
from conformance_torch.layers._neuron import mask, with_gradient
from conformance_torch.layers._values import known_finite


def relu(x: Tensor, negative_slope: float = 0.0) -> Tensor:
    """Caffe's ReLU. Unlike Torch's, it gives NaN for -inf at slope 0, and no gradient to NaN."""
    if negative_slope == 0:
        return functional.leaky_relu(x, 0.0)

    def poisoned(values: Tensor) -> Tensor:
        """Caffe multiplies the slope by 0 on the positive side, which is NaN unless it is finite."""
        return values if math.isfinite(negative_slope) else values.masked_fill(x > 0, math.nan)

    def backward(diff: Tensor, x: Tensor) -> list[Tensor]:
        gradient = poisoned(torch.ops.aten.leaky_relu_backward(diff, x, negative_slope, False))
        return [gradient if known_finite(x) else gradient.mul_(mask(torch.eq, x, x))]

    return with_gradient(lambda x: poisoned(functional.leaky_relu(x, negative_slope)), backward, x)


def run(layer: ReLU, x: Tensor) -> list[Tensor]:
    return [relu(x, layer.slope)]
