import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.deconvolution import Deconvolution
from conformance_torch.layers._convolution import (
    Sizes,
    add_bias,
    by_group,
    each_bottom,
    filtering,
    from_columns,
    is_finite,
)


def deconvolution(
    bottom: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    pad: Sizes = 0,
    dilation: Sizes = 1,
    group: int = 1,
    axis: int = 1,
) -> Tensor:
    """Caffe's Deconvolution over all axes after `axis`. `weight` is (channels, outputs / group, *kernel)."""
    blobs = [weight] if bias is None else [weight, bias]
    param = {"num_output": int(weight.shape[1]) * group, "group": group, "axis": axis}
    return run(filtering("Deconvolution", bottom, blobs, (stride, pad, dilation), **param), bottom, *blobs)[0]


def _spread(layer: Deconvolution, responses: Tensor, weights: Tensor, bias: Tensor | None = None) -> Tensor:
    padded, strided = any(layer.pad), max(layer.stride) > 1
    finite = is_finite(weights) if padded or strided else None
    if not layer.is_ordinary or (strided and finite is False):
        return add_bias(layer, from_columns(layer, by_group(layer, weights, responses, transpose=True)), bias)
    operator = (F.conv_transpose1d, F.conv_transpose2d, F.conv_transpose3d)[len(layer.kernel) - 1]
    responses, weights = responses.reshape(layer.response_shape), weights.reshape(layer.weight_shape)
    if not padded or (finite and is_finite(responses)):
        return operator(responses, weights, bias, layer.stride, layer.pad, 0, layer.group, layer.dilation)
    whole = operator(responses, weights, bias, layer.stride, 0, 0, layer.group, layer.dilation)
    return whole[:, :, *(slice(pad, pad + size) for pad, size in zip(layer.pad, layer.image))].contiguous()


def run(layer: Deconvolution, *inputs: Tensor) -> list[Tensor]:
    return each_bottom(layer, _spread, inputs)
