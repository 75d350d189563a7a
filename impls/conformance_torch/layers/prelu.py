import torch
from torch import Tensor

from conformance.layers.bvlc.prelu import PReLU
from conformance_torch.layers import defined
from conformance_torch.layers._neuron import mask, with_gradient
from conformance_torch.layers._values import known_finite


def prelu(x: Tensor, slopes: Tensor, channel_shared: bool = False) -> Tensor:
    """Caffe's PReLU. `slopes` has one value per channel along axis 1, or no axes with `channel_shared`."""
    layer = defined("PReLU", x, prelu_param={"channel_shared": channel_shared})
    layer.check_blob_shapes([slopes.shape])
    return run(layer, x, slopes)[0]


def run(layer: PReLU, x: Tensor, slopes: Tensor) -> list[Tensor]:
    def forward(x: Tensor, slopes: Tensor) -> Tensor:
        if known_finite(slopes):  # Caffe multiplies them by 0 on the positive side.
            return torch.prelu(x, slopes.reshape(-1).to(x.dtype))
        return x.relu().addcmul_(x.clamp(max=0), slopes.reshape(layer.slope_shape))

    def backward(diff: Tensor, x: Tensor, slopes: Tensor) -> list[Tensor]:
        negative = mask(torch.le, x, 0)
        gradient = mask(torch.gt, x, 0).addcmul_(negative, slopes.reshape(layer.slope_shape)).mul_(diff)
        return [gradient, (diff * x).mul_(negative).sum(layer.summed_axes)]

    return [with_gradient(forward, backward, x, slopes)]
