from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.im2col import Im2col
from conformance_torch.checks import canonical_axis
from conformance_torch.layers._convolution import Sizes, as_items, checked_kernel, padded, positions, to_columns


def im2col(
    bottom: Tensor, kernel_size: Sizes, stride: Sizes = 1, pad: Sizes = 0, dilation: Sizes = 1, axis: int = 1
) -> Tensor:
    """Caffe's Im2col: each tap of each channel becomes a channel, and the spatial axes are kept."""
    axis = canonical_axis(axis, bottom)
    if axis == bottom.dim() - 1:
        raise Rejected("no spatial axis follows the channel axis")
    kernel = checked_kernel(bottom.dim() - axis - 1, kernel_size, stride, pad, dilation)
    image = padded(as_items(bottom, axis), kernel)
    columns = to_columns(image, kernel)
    return columns.reshape(*bottom.shape[:axis], columns.shape[1], *positions(image.shape[2:], kernel))


def run(layer: Im2col, bottom: Tensor) -> list[Tensor]:
    return [im2col(bottom, layer.kernel, layer.stride, layer.pad, layer.dilation, layer.axis)]
