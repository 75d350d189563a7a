import torch
from torch import Tensor

from conformance.layers.bvlc.prelu import PReLU
from conformance_torch.layers._checks import check_axis_count, check_shape
from conformance_torch.layers._gradients import with_gradient
from conformance_torch.layers._neuron import mask


def prelu(x: Tensor, slopes: Tensor, channel_shared: bool = False) -> Tensor:
    """Caffe's PReLU. `slopes` has one value per channel along axis 1, or no axes with `channel_shared`."""
    check_axis_count("x", x, 2, 4)
    check_shape("slopes", slopes, () if channel_shared else (x.shape[1],))
    return with_gradient(_forward, _backward, x, slopes.reshape(-1, *[1] * (x.dim() - 2)))


def _forward(x: Tensor, slopes: Tensor) -> Tensor:
    return x.relu().addcmul_(x.clamp(max=0), slopes)


def _backward(diff: Tensor, x: Tensor, slopes: Tensor) -> list[Tensor]:
    """Caffe multiplies the side that does not apply by 0, which NaN and infinities survive."""
    negative = mask(torch.le, x, 0)
    of_x = mask(torch.gt, x, 0).addcmul_(negative, slopes).mul_(diff)
    return [of_x, (diff * x).mul_(negative).sum_to_size(slopes.shape)]


def run(layer: PReLU, x: Tensor, slopes: Tensor) -> list[Tensor]:
    return [prelu(x, slopes, layer.shared)]
