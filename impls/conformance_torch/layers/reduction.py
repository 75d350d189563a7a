from torch import Tensor

from conformance.layers.bvlc.reduction import Reduction
from conformance_torch.layers import defined
from conformance_torch.layers._classes import wide


def reduction(bottom: Tensor, operation: str = "SUM", axis: int = 0, coeff: float = 1.0) -> Tensor:
    """Caffe's Reduction over `axis` and all later axes. `operation` is SUM, ASUM, SUMSQ or MEAN."""
    param = {"operation": operation, "axis": axis, "coeff": coeff}
    return run(defined("Reduction", bottom, reduction_param=param), bottom)[0]


def run(layer: Reduction, bottom: Tensor) -> list[Tensor]:
    terms = bottom.flatten(layer.axis).to(wide(bottom))
    if layer.operation == "ASUM":
        terms = terms.abs()
    elif layer.operation == "SUMSQ":
        terms = terms.square()
    return [(terms.sum(-1) * layer.factor).to(bottom.dtype)]
