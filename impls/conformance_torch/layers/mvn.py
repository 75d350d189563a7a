from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc.mvn import MVN
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide
from conformance_torch.layers._moments import plus_eps


def mvn(bottom: Tensor, normalize_variance: bool = True, across_channels: bool = False, eps: float = 1e-9) -> Tensor:
    """Caffe's MVN: (x - mean) / (deviation + eps) for each plane, or for each sample with `across_channels`."""
    param = {"normalize_variance": normalize_variance, "across_channels": across_channels, "eps": eps}
    return run(defined("MVN", bottom, mvn_param=param), bottom)[0]


class _Normalized(torch.autograd.Function):
    """Caffe's backward treats eps as if it were inside the root, so it is not the derivative."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, eps: float) -> Tensor:
        top = rows - rows.mean(1, keepdim=True)
        deviation = torch.linalg.vector_norm(top, dim=1, keepdim=True) / rows.shape[1] ** 0.5
        divisor = plus_eps(deviation, eps)
        ctx.save_for_backward(top.div_(divisor), divisor)
        return top

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, None]:
        top, divisor = ctx.saved_tensors
        # For a mean of 0 and a deviation of 1, this one kernel is diff - mean(diff) - top * mean(diff * top).
        statistics = torch.zeros_like(divisor), torch.ones_like(divisor)
        gradient, _, _ = torch.ops.aten.native_layer_norm_backward(
            diff.contiguous(), top.contiguous(), top.shape[1:], *statistics, None, None, [True, False, False]
        )
        return gradient.div_(divisor), None


def run(layer: MVN, bottom: Tensor) -> list[Tensor]:
    rows = bottom.reshape(-1, layer.count).to(wide(bottom))
    top = _Normalized.apply(rows, layer.eps) if layer.normalize_variance else rows - rows.mean(1, keepdim=True)
    return [top.to(bottom.dtype).reshape(layer.top_shapes[0])]
