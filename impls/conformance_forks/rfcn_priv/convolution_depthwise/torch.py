from collections.abc import Sequence

from torch import Tensor

from conformance_forks.rfcn_priv.convolution_depthwise.definition import ConvolutionDepthwise
from conformance_torch import convolution
from conformance_torch.checks import legacy_shape


def convolution_depthwise(
    bottom: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: int | Sequence[int] = 1,
    pad: int | Sequence[int] = 0,
    dilation: int | Sequence[int] = 1,
) -> Tensor:
    """py-RFCN-priv's ConvolutionDepthwise. `weight` is (channels, 1, kernel height, kernel width)."""
    image = bottom.reshape(legacy_shape(bottom))
    return convolution(image, weight, bias, stride, pad, dilation, group=weight.shape[0])


def run(layer: ConvolutionDepthwise, bottom: Tensor, weight: Tensor, bias: Tensor | None = None) -> list[Tensor]:
    return [convolution_depthwise(bottom, weight, bias, layer.stride, layer.pad, layer.dilation)]
