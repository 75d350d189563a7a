from typing import Any

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance_forks.pspnet.pspnet_bn.definition import BN
from conformance_torch.checks import legacy_shape
from conformance_torch.dtypes import wide

AXES = (0, 2, 3)


def as_image(bottom: Tensor, *blobs: Tensor) -> list[Tensor]:
    """The bottom with four axes, and then each blob as (1, channels, 1, 1), all in 32 bits or more."""
    image = bottom.reshape(legacy_shape(bottom))
    if any(blob.numel() != image.shape[1] for blob in blobs):
        raise Rejected(f"each blob must have one value for each of the {image.shape[1]} channels")
    dtype = wide(bottom)
    return [image.to(dtype), *(blob.reshape(1, -1, 1, 1).to(dtype) for blob in blobs)]


def batch_statistics(image: Tensor) -> tuple[Tensor, Tensor]:
    """The mean and the biased variance of each channel."""
    mean = image.mean(AXES, keepdim=True)
    return mean, (image - mean).square().mean(AXES, keepdim=True)


class _AsIfByTheBatch(torch.autograd.Function):
    """Passes normalised values on, and gives them the diff that they have if the statistics are their own."""

    @staticmethod
    def forward(ctx: Any, normalized: Tensor) -> Tensor:
        ctx.save_for_backward(normalized)
        return normalized.clone()

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> Tensor:
        normalized: Tensor = ctx.saved_tensors[0]
        return diff - diff.mean(AXES, keepdim=True) - normalized * (diff * normalized).mean(AXES, keepdim=True)


def bn(
    bottom: Tensor,
    slope: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    frozen: bool = False,
    phase: str = "TEST",
    momentum: float = 0.9,
    eps: float = 1e-5,
) -> Tensor:
    """PSPNet's BN. The four tensors after `bottom` are its blobs.

    In the phase TRAIN, unless `frozen`, it uses the batch's statistics and updates `mean` and `variance` in place.
    """
    if phase not in ("TEST", "TRAIN"):
        raise Rejected(f"phase must be TEST or TRAIN, not {phase!r}")
    image, slope, bias, centre, spread = as_image(bottom, slope, bias, mean.detach(), variance.detach())
    if phase == "TRAIN" and not frozen:
        centre, spread = batch_statistics(image.detach())
        for stored, new in ((mean.detach(), centre), (variance.detach(), spread)):
            stored.copy_(momentum * stored.to(new.dtype) + (1 - momentum) * new.reshape(stored.shape))
    deviation = (spread + eps).sqrt()
    if frozen or not torch.is_grad_enabled():
        top = torch.addcmul(bias.detach(), image - centre, slope.detach() / deviation)
    else:
        top = torch.addcmul(bias, _AsIfByTheBatch.apply((image - centre) / deviation), slope)
    return top.reshape(bottom.shape).to(bottom.dtype)


def run(layer: BN, bottom: Tensor, slope: Tensor, bias: Tensor, mean: Tensor, variance: Tensor) -> list[Tensor]:
    if not layer.updates_blobs:
        return [bn(bottom, slope, bias, mean, variance, layer.frozen, eps=layer.eps)]
    mean, variance = mean.detach().clone(), variance.detach().clone()
    # The caller writes all four blobs back, which must not touch the slope that autograd has kept.
    top = bn(bottom, slope.clone(), bias, mean, variance, False, "TRAIN", layer.momentum, layer.eps)
    return [top, slope.detach(), bias.detach(), mean, variance]
