from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.pspnet.pspnet_bn.torch import as_image, batch_statistics
from conformance_forks.segnet.segnet_bn.definition import BN


def bn(bottom: Tensor, scale: Tensor, shift: Tensor, bn_mode: str = "LEARN", return_statistics: bool = False) -> Any:
    """SegNet's BN. With `return_statistics`, LEARN also returns the batch's mean and variance, without gradients."""
    if bn_mode not in ("LEARN", "INFERENCE"):
        raise Rejected(f"bn_mode must be LEARN or INFERENCE, not {bn_mode!r}")
    image, scale, shift = as_image(bottom, scale, shift)
    if bn_mode == "INFERENCE":
        if return_statistics:
            raise Rejected("INFERENCE has no statistics")
        return torch.addcmul(shift, image, scale).to(bottom.dtype)
    mean, variance = batch_statistics(image)
    top = torch.addcmul(shift, (image - mean) / (variance + 1e-9).sqrt(), scale).to(bottom.dtype)
    return (top, mean.detach().to(top.dtype), variance.detach().to(top.dtype)) if return_statistics else top


def run(layer: BN, bottom: Tensor, scale: Tensor, shift: Tensor) -> list[Tensor]:
    if not layer.normalizes:
        return [bn(bottom, scale, shift, "INFERENCE")]
    return list(bn(bottom, scale, shift, return_statistics=True)[: layer.top_count])
