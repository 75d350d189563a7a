from torch import Tensor

from conformance.layers.bvlc.reduction import Reduction
from conformance_torch.checks import canonical_axis, check_word
from conformance_torch.dtypes import cast, widened


def reduction(bottom: Tensor, operation: str = "SUM", axis: int = 0, coeff: float = 1.0) -> Tensor:
    """Caffe's Reduction over `axis` and all later axes. `operation` is SUM, ASUM, SUMSQ or MEAN."""
    check_word("operation", operation, ("SUM", "ASUM", "SUMSQ", "MEAN"))
    terms = widened(bottom).flatten(canonical_axis(axis, bottom))
    if operation == "ASUM":
        terms = terms.abs()
    elif operation == "SUMSQ":
        terms = terms.square()
    factor = coeff / terms.shape[-1] if operation == "MEAN" else coeff
    return cast(terms.sum(-1) * factor, bottom.dtype)


def run(layer: Reduction, bottom: Tensor) -> list[Tensor]:
    return [reduction(bottom, layer.operation, layer.axis, layer.coeff)]
