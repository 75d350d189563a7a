"""Gives a formula Caffe's gradient where autograd would derive another."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor


def needs_gradient(*tensors: Tensor) -> bool:
    """Whether autograd records an operator on these tensors."""
    for tensor in tensors:
        if tensor.requires_grad:
            return torch.is_grad_enabled()
    return False


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, forward: Callable[..., Tensor], backward: Callable[..., Any], *inputs: Tensor) -> Tensor:
        ctx.gradients = backward
        ctx.save_for_backward(*inputs)
        return forward(*inputs)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *ctx.gradients(diff, *ctx.saved_tensors)


def with_gradient(
    forward: Callable[..., Tensor], backward: Callable[..., Sequence[Tensor | None]], *inputs: Tensor
) -> Tensor:
    """`forward(*inputs)`, whose gradients are `backward(diff, *inputs)`.

    Only the inputs are kept, so the top may be changed in place.
    """
    if needs_gradient(*inputs):
        return _WithGradient.apply(forward, backward, *inputs)
    return forward(*inputs)


class _StraightThrough(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, forward: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
        return forward(x)

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[None, Tensor]:
        return None, diff


def straight_through(forward: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """`forward(x)`, which the diff passes unchanged."""
    return _StraightThrough.apply(forward, x) if needs_gradient(x) else forward(x)
