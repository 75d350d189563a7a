import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from conformance.layers.bvlc.eltwise import Eltwise
from conformance_torch.layers import defined
from conformance_torch.layers._values import known_finite


def eltwise(
    *bottoms: Tensor, operation: str = "SUM", coeff: Sequence[float] = (), stable_prod_grad: bool = True
) -> Tensor:
    """Caffe's Eltwise, which does not broadcast. `operation` is SUM, PROD or MAX; only SUM applies `coeff`."""
    param = {"operation": operation, "coeff": list(coeff), "stable_prod_grad": stable_prod_grad}
    return run(defined("Eltwise", *bottoms, eltwise_param=param), *bottoms)[0]


class _UnstableProduct(torch.autograd.Function):
    """A product whose gradient divides it by each factor."""

    @staticmethod
    def forward(ctx: Any, *bottoms: Tensor) -> Tensor:
        top = reduce(torch.mul, bottoms)
        ctx.save_for_backward(top, *bottoms)
        return top

    @staticmethod
    def backward(ctx: Any, diff: Tensor) -> tuple[Tensor, ...]:
        top, *bottoms = ctx.saved_tensors
        return tuple(top / bottom * diff for bottom in bottoms)


def _greater(best: Tensor, rival: Tensor) -> Tensor:
    """`best`, unless `rival` exceeds it. `maximum` is much faster than `where`, but shares the gradient of a tie."""
    if torch.is_grad_enabled() and (best.requires_grad or rival.requires_grad):
        return torch.where(rival > best, rival, best)
    return torch.maximum(best, rival if known_finite(rival) else rival.nan_to_num(-math.inf, math.inf, -math.inf))


def run(layer: Eltwise, *bottoms: Tensor) -> list[Tensor]:
    if layer.operation == "PROD":
        return [reduce(torch.mul, bottoms) if layer.stable_prod_grad else _UnstableProduct.apply(*bottoms)]
    if layer.operation == "MAX":
        return [reduce(_greater, (bottoms[i] for i in layer.precedence))]
    top = bottoms[0] if layer.coeffs[0] == 1 else bottoms[0] * layer.coeffs[0]
    for coeff, bottom in zip(layer.coeffs[1:], bottoms[1:]):
        top = top + bottom if coeff == 1 else top.add(bottom, alpha=coeff)
    return [top]
