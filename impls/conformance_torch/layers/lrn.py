import torch.nn.functional as F
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.lrn import LRN
from conformance_torch.checks import check_axis_count, check_word
from conformance_torch.dtypes import cast, widened


def lrn(
    bottom: Tensor,
    local_size: int = 5,
    alpha: float = 1.0,
    beta: float = 0.75,
    k: float = 1.0,
    norm_region: str = "ACROSS_CHANNELS",
) -> Tensor:
    """Caffe's LRN. The other `norm_region`, WITHIN_CHANNEL, uses a square of pixels and 1 in place of `k`."""
    check_word("norm_region", norm_region, ("ACROSS_CHANNELS", "WITHIN_CHANNEL"))
    check_axis_count("bottom", bottom, 4, 4)
    if local_size < 1 or local_size % 2 == 0:
        raise Rejected(f"local_size must be odd, not {local_size}")
    values = widened(bottom)  # Squares overflow in 16 bits.
    if norm_region == "WITHIN_CHANNEL":
        scale = _mean_squares(values, local_size, local_size, alpha) + 1
        if alpha == 0:  # Caffe's Power layer is then a constant, even where the squares are not finite.
            beta = 0.0
    else:
        planes = values.flatten(2).unsqueeze(1)  # The channels are the rows of one plane.
        scale = _mean_squares(planes, local_size, 1, alpha).reshape(bottom.shape) + k
    # For a number, Torch may take a square root, which differs from C's pow at -inf.
    exponent = scale.new_full((1,), -beta) if alpha < 0 else -beta
    return cast(values * scale.pow(exponent), bottom.dtype)


def _mean_squares(planes: Tensor, height: int, width: int, alpha: float) -> Tensor:
    """alpha times the mean square in the window around each cell, counting zeros outside the plane."""
    reach = [min(height // 2, planes.shape[2] - 1), min(width // 2, planes.shape[3] - 1)]
    kernel = [2 * reach[0] + 1, 2 * reach[1] + 1]  # No larger than it takes to cover the plane from any cell.
    return F.avg_pool2d(planes * planes, kernel, 1, reach) * (alpha * kernel[0] * kernel[1] / (height * width))


def run(layer: LRN, bottom: Tensor) -> list[Tensor]:
    region = "WITHIN_CHANNEL" if layer.within_channel else "ACROSS_CHANNELS"
    return [lrn(bottom, layer.size, layer.alpha, layer.beta, layer.k, region)]
