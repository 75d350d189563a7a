import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.im2col import Im2col
from conformance_torch.layers._convolution import Sizes, sliding, to_columns


def im2col(
    bottom: Tensor, kernel_size: Sizes, stride: Sizes = 1, pad: Sizes = 0, dilation: Sizes = 1, axis: int = 1
) -> Tensor:
    """Caffe's Im2col: each tap of each channel becomes a channel, and the spatial axes are kept."""
    return run(sliding("Im2col", bottom, (kernel_size, stride, pad, dilation), axis=axis), bottom)[0]


def run(layer: Im2col, bottom: Tensor) -> list[Tensor]:
    if layer.rank == 2 and layer.is_ordinary and layer.pad_end == layer.pad:
        columns = F.unfold(bottom.reshape(layer.image_shape), layer.kernel, layer.dilation, layer.pad, layer.stride)
    else:
        columns = to_columns(layer, bottom)
    return [columns.reshape(layer.top_shapes[0])]
