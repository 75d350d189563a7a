import torch
import torch.nn.functional as F
from torch import Tensor

from conformance.layers.bvlc.batch_norm import BatchNorm
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide
from conformance_torch.layers._moments import plus_eps
from conformance_torch.layers._values import captured, readable


def batch_norm(
    bottom: Tensor,
    mean_sum: Tensor,
    variance_sum: Tensor,
    weight: Tensor,
    use_global_stats: bool = True,
    moving_average_fraction: float = 0.999,
    eps: float = 1e-5,
) -> Tensor:
    """Caffe's BatchNorm, which has no scale or shift. The three tensors after `bottom` are its blobs.

    Without `use_global_stats` it normalises by the batch's statistics and updates the blobs in place.
    """
    param = {"use_global_stats": use_global_stats, "moving_average_fraction": moving_average_fraction, "eps": eps}
    blobs = (mean_sum, variance_sum, weight)
    layer = defined("BatchNorm", bottom, batch_norm_param=param)
    layer.check_blob_shapes([blob.shape for blob in blobs])
    top, *updated = run(layer, bottom, *blobs)
    with torch.no_grad():
        for blob, values in zip(blobs, updated):
            blob.copy_(values)
    return top


def _normalize(layer: BatchNorm, bottom: Tensor, mean: Tensor, variance: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The top, and the batch's mean and unbiased variance if those are used in place of the given ones."""
    # Torch's operator refuses an eps of 0 and a batch of one value, and an export drops its training mode.
    # The CPU's kernel and ONNX Runtime fold the statistics into a scale and a shift: NaN for a division by 0.
    exact = bool((variance + layer.eps).all()) if readable(variance) else not captured()
    if exact and layer.eps > 0 and (layer.use_global_stats or layer.count > 1):
        top = F.batch_norm(bottom, mean, variance, training=layer.updates_blobs, momentum=1.0, eps=layer.eps)
        return top, mean, variance
    values = bottom.reshape(layer.folded).to(mean.dtype)
    if layer.updates_blobs:
        mean = values.mean((0, 2))
        variance = (values - mean[:, None]).square().mean((0, 2))
    top = (values - mean[:, None]) / plus_eps(variance[:, None], layer.eps).sqrt()
    return top.reshape(bottom.shape).to(bottom.dtype), mean.detach(), variance.detach() * layer.correction


def run(layer: BatchNorm, bottom: Tensor, *blobs: Tensor) -> list[Tensor]:
    mean_sum, variance_sum, weight = sums = [blob.detach().to(wide(bottom)) for blob in blobs]
    if layer.use_global_stats:
        factor = torch.where(weight == 0, 0, 1 / weight)
        return [_normalize(layer, bottom, mean_sum * factor, variance_sum * factor)[0]]
    top, mean, variance = _normalize(layer, bottom, torch.zeros_like(mean_sum), torch.zeros_like(variance_sum))
    news = (mean, variance, 1)
    return [top, *((layer.fraction * old + new).to(blob.dtype) for old, new, blob in zip(sums, news, blobs))]
