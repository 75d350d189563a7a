import torch.nn.functional as F
from torch import Tensor

from conformance.layers.convolution import Convolution
from conformance_torch.layers._convolution import Sizes, add_bias, by_group, each_bottom, filtering, to_columns


def convolution(
    bottom: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    pad: Sizes = 0,
    dilation: Sizes = 1,
    group: int = 1,
    axis: int = 1,
) -> Tensor:
    """Caffe's Convolution over all axes after `axis`. `weight` is (outputs, channels / group, *kernel)."""
    blobs = [weight] if bias is None else [weight, bias]
    param = {"num_output": int(weight.shape[0]), "group": group, "axis": axis}
    return run(filtering("Convolution", bottom, blobs, (stride, pad, dilation), **param), bottom, *blobs)[0]


def _correlate(layer: Convolution, image: Tensor, weights: Tensor, bias: Tensor | None = None) -> Tensor:
    if not layer.is_ordinary:
        return add_bias(layer, by_group(layer, weights, to_columns(layer, image)), bias)
    image = image.reshape(layer.image_shape)
    if any(layer.pad_end):  # The operator's own padding cannot overhang, and does not make 0 * inf a NaN.
        image = F.pad(image, [size for pair in zip(layer.pad[::-1], layer.pad_end[::-1]) for size in pair])
    operator = (F.conv1d, F.conv2d, F.conv3d)[len(layer.kernel) - 1]
    return operator(image, weights.reshape(layer.weight_shape), bias, layer.stride, 0, layer.dilation, layer.group)


def run(layer: Convolution, *inputs: Tensor) -> list[Tensor]:
    return each_bottom(layer, _correlate, inputs)
