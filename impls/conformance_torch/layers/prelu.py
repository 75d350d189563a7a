import torch
from torch import Tensor

from conformance.layers.bvlc.prelu import PReLU
from conformance_torch.checks import check_axis_count, check_shape
from conformance_torch.dtypes import cast
from conformance_torch.gradients import with_gradient
from conformance_torch.layers._neuron import mask
from conformance_torch.layers._values import known_finite


def prelu(x: Tensor, slopes: Tensor, channel_shared: bool = False) -> Tensor:
    """Caffe's PReLU. `slopes` has one value per channel along axis 1, or no axes with `channel_shared`."""
    check_axis_count("x", x, 2, 4)
    check_shape("slopes", slopes, () if channel_shared else (x.shape[1],))
    return with_gradient(_forward, _backward, x, slopes)


def _by_channel(slopes: Tensor, x: Tensor) -> Tensor:
    return slopes if slopes.dim() == 0 else slopes.reshape(-1, *[1] * (x.dim() - 2))


def _forward(x: Tensor, slopes: Tensor) -> Tensor:
    """max(x, 0) + slope * min(x, 0), which is Torch's `prelu` if the slopes are finite."""
    if known_finite(slopes):
        return torch.prelu(x, cast(slopes, x.dtype))
    return x.relu().addcmul_(x.clamp(max=0), _by_channel(slopes, x))


def _backward(diff: Tensor, x: Tensor, slopes: Tensor) -> list[Tensor]:
    """Caffe multiplies the side that does not apply by 0, which NaN and infinities survive."""
    negative, aligned = mask(torch.le, x, 0), _by_channel(slopes, x)
    of_x = mask(torch.gt, x, 0).addcmul_(negative, aligned).mul_(diff)
    of_slopes = (diff * x).mul_(negative).sum_to_size(aligned.shape)
    return [of_x, of_slopes.reshape(slopes.shape)]


def run(layer: PReLU, x: Tensor, slopes: Tensor) -> list[Tensor]:
    return [prelu(x, slopes, layer.shared)]
