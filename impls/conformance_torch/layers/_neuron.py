"""What the element-wise layers share."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from conformance_torch.layers._classes import wide


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, forward: Callable[..., Tensor], backward: Callable[..., Any], *inputs: Tensor) -> Tensor:
        ctx.gradients = backward
        ctx.save_for_backward(*inputs)
        return forward(*inputs)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *ctx.gradients(diff, *ctx.saved_tensors)


def with_gradient(forward: Callable[..., Tensor], backward: Callable[..., list[Tensor]], *inputs: Tensor) -> Tensor:
    """`forward(*inputs)`, whose gradients are `backward(diff, *inputs)` and not what autograd would derive.

    Only the inputs are kept, so the top may be changed in place.
    """
    if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in inputs):
        return _WithGradient.apply(forward, backward, *inputs)
    return forward(*inputs)


def widened(x: Tensor) -> Tensor:
    """A 16-bit tensor in float32, so that the layer's parameters are not rounded to 16 bits."""
    return x.to(wide(x))


def affine(x: Tensor, scale: float, shift: float = 0.0) -> Tensor:
    """scale * x + shift, without a step that changes nothing."""
    if scale == 1:
        return x + shift if shift else x
    return (x * scale).add_(shift) if shift else x * scale


def mask(compare: Callable[..., Tensor], x: Tensor, other: Tensor | float) -> Tensor:
    """A comparison as 1 or 0 in the type of `x`, which is several times as fast as one in booleans."""
    return compare(x, other, out=torch.empty_like(x))
