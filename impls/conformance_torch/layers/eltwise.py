import math
from collections.abc import Sequence

import torch
from torch import Tensor

from conformance.errors import Rejected
from conformance.layers.bvlc.eltwise import Eltwise
from conformance_torch.checks import check_shape, check_word
from conformance_torch.gradients import needs_gradient, with_gradient


def eltwise(
    *bottoms: Tensor, operation: str = "SUM", coeff: Sequence[float] = (), stable_prod_grad: bool = True
) -> Tensor:
    """Caffe's Eltwise, which does not broadcast. `operation` is SUM, PROD or MAX; only SUM applies `coeff`."""
    check_word("operation", operation, ("SUM", "PROD", "MAX"))
    if len(bottoms) < 2:
        raise Rejected(f"eltwise takes at least two bottoms, not {len(bottoms)}")
    if len(coeff) not in (0, len(bottoms)):
        raise Rejected(f"{len(coeff)} coeffs for {len(bottoms)} bottoms")
    if len(coeff) > 0 and operation == "PROD":
        raise Rejected("PROD takes no coeff")
    for bottom in bottoms[1:]:
        check_shape("every bottom", bottom, bottoms[0].shape)

    if operation == "SUM":
        return _sum(bottoms, list(coeff) or [1.0] * len(bottoms))
    if operation == "MAX":
        return _maximum(bottoms)
    if stable_prod_grad:
        return _product(*bottoms)
    # The compiler refuses a custom gradient that is given the same tensor twice, but takes two views of it.
    return with_gradient(_product, _unstable_gradients, *[bottom.view_as(bottom) for bottom in bottoms])


def _sum(bottoms: Sequence[Tensor], coeffs: Sequence[float]) -> Tensor:
    top = bottoms[0] if coeffs[0] == 1 else bottoms[0] * coeffs[0]
    for coeff, bottom in zip(coeffs[1:], bottoms[1:]):
        top = top + bottom if coeff == 1 else top.add(bottom, alpha=coeff)
    return top


def _maximum(bottoms: Sequence[Tensor]) -> Tensor:
    """Caffe starts from the second bottom, and takes another only where that is greater. So NaN never takes over."""
    top = bottoms[1]
    for bottom in (bottoms[0], *bottoms[2:]):
        if needs_gradient(top, bottom) or top.dtype != bottom.dtype:
            top = torch.where(bottom > top, bottom, top)
        else:  # This is several times as fast, but would give the gradient of a tie to the wrong bottom.
            top = bottom.nan_to_num(-math.inf, math.inf, -math.inf).clamp_min_(top)
    return top


def _product(*bottoms: Tensor) -> Tensor:
    top = bottoms[0]
    for bottom in bottoms[1:]:
        top = top * bottom
    return top


def _unstable_gradients(diff: Tensor, *bottoms: Tensor) -> list[Tensor]:
    """The product divided by each factor, which is NaN where that is 0."""
    top = _product(*bottoms)
    return [top / bottom * diff for bottom in bottoms]


def run(layer: Eltwise, *bottoms: Tensor) -> list[Tensor]:
    coeff = layer.coeffs if layer.operation == "SUM" else ()
    return [eltwise(*bottoms, operation=layer.operation, coeff=coeff, stable_prod_grad=layer.stable_prod_grad)]
