from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.batch_norm import BatchNorm
from conformance_torch.checks import check_axis_count, check_shape
from conformance_torch.dtypes import cast, wide, widened
from conformance_torch.layers._moments import plus_eps
from conformance_torch.layers.scale import scale


def batch_norm(
    bottom: Tensor,
    mean_sum: Tensor,
    variance_sum: Tensor,
    weight: Tensor,
    use_global_stats: bool = True,
    moving_average_fraction: float = 0.999,
    eps: float = 1e-5,
    affine: Sequence[Tensor] = (),
) -> Tensor:
    """Caffe's BatchNorm, which has no scale or shift. The three tensors after `bottom` are its blobs.

    Without `use_global_stats` it normalises by the batch's statistics and updates the blobs in place.
    `affine` may hold the factor and the bias of a Scale layer that follows, which one kernel then applies too.
    """
    check_axis_count("bottom", bottom, 2)
    check_shape("mean_sum", mean_sum, (bottom.shape[1],))
    check_shape("variance_sum", variance_sum, (bottom.shape[1],))
    check_shape("weight", weight, (1,))
    for operand in affine:
        check_shape("affine", operand, (bottom.shape[1],))
    blobs = [blob.detach() if blob.requires_grad else blob for blob in (mean_sum, variance_sum, weight)]
    if use_global_stats:
        mean_sum, variance_sum, weight = (cast(blob, wide(bottom)) for blob in blobs)
        factor = weight.reciprocal().masked_fill_(weight.logical_not(), 0)
        return _normalize(bottom, mean_sum * factor, variance_sum * factor, eps, affine)

    mean_sum, variance_sum, weight = blobs
    top, mean, variance = _normalize_batch(bottom, eps, affine)
    mean_sum.copy_(mean.add(mean_sum, alpha=moving_average_fraction))
    variance_sum.copy_(variance.add(variance_sum, alpha=moving_average_fraction))
    weight.copy_(torch.ones_like(weight).add_(weight, alpha=moving_average_fraction))
    return top


def _normalize(bottom: Tensor, mean: Tensor, variance: Tensor, eps: float, affine: Sequence[Tensor]) -> Tensor:
    """(x - mean) / sqrt(variance + eps).

    Torch's kernels fold the statistics into a scale and a shift, which gives NaN where the divisor is 0.
    """
    shape = [-1] + [1] * (bottom.dim() - 2)
    centered = bottom - mean.view(shape)
    top = cast(centered.div_(plus_eps(variance, eps).sqrt_().view(shape)), bottom.dtype)
    return scale(top, affine[0], affine[1]) if affine else top


def _normalize_batch(bottom: Tensor, eps: float, affine: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """The top by the batch's own statistics, its mean, and its unbiased variance."""
    channels = bottom.shape[1]
    count = bottom.numel() // channels
    # Torch's operator refuses an eps of 0 and a batch of one value, and an ONNX export drops its training mode.
    if eps > 0 and count > 1 and not torch.onnx.is_in_onnx_export():
        mean = torch.zeros(channels, dtype=wide(bottom), device=bottom.device)
        variance = torch.zeros_like(mean)
        factor, bias = [cast(operand, mean.dtype) for operand in affine] or (None, None)
        return F.batch_norm(bottom, mean, variance, factor, bias, training=True, momentum=1.0, eps=eps), mean, variance
    values = widened(bottom).reshape(bottom.shape[0], channels, -1)
    mean = values.mean((0, 2))
    variance = (values - mean[:, None]).square().mean((0, 2))
    correction = count / (count - 1) if count > 1 else 1
    return _normalize(bottom, mean, variance, eps, affine), mean.detach(), variance.detach() * correction


def run(layer: BatchNorm, bottom: Tensor, *blobs: Tensor) -> list[Tensor]:
    """`Net` may give the two blobs of a Scale after the layer's own three."""
    if layer.use_global_stats:
        mean_sum, variance_sum, weight = blobs[:3]
        return [batch_norm(bottom, mean_sum, variance_sum, weight, eps=layer.eps, affine=blobs[3:])]
    mean_sum, variance_sum, weight = (blob.detach().clone() for blob in blobs[:3])
    top = batch_norm(bottom, mean_sum, variance_sum, weight, False, layer.fraction, layer.eps, blobs[3:])
    return [top, mean_sum, variance_sum, weight]
