"""What BatchNorm and MVN share."""

from torch import Tensor


def plus_eps(values: Tensor, eps: float) -> Tensor:
    """The same as `values + eps`, from which the ONNX exporter would remove an eps up to 1e-8 as if it were 0."""
    return eps - values.neg()
