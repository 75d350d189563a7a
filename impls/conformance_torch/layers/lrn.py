import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.lrn import LRN
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def lrn(
    bottom: Tensor,
    local_size: int = 5,
    alpha: float = 1.0,
    beta: float = 0.75,
    k: float = 1.0,
    norm_region: str = "ACROSS_CHANNELS",
) -> Tensor:
    """Caffe's LRN. The other `norm_region`, WITHIN_CHANNEL, uses a square of pixels and 1 in place of `k`."""
    param = {"local_size": local_size, "alpha": alpha, "beta": beta, "k": k, "norm_region": norm_region}
    return run(defined("LRN", bottom, lrn_param=param), bottom)[0]


def run(layer: LRN, bottom: Tensor) -> list[Tensor]:
    values = bottom.reshape(layer.folded).to(wide(bottom))  # Squares overflow in 16 bits.
    kernel = [2 * reach + 1 for reach in layer.reach]
    means = F.avg_pool2d(values * values, kernel, 1, layer.reach)
    scale = means * (layer.weight * kernel[0] * kernel[1]) + layer.k
    # For a number, Torch may take a square root, which differs from C's pow at -inf.
    exponent = scale.new_full((1,), -layer.beta) if layer.alpha < 0 else -layer.beta
    return [(values * scale**exponent).to(bottom.dtype).reshape(bottom.shape)]
