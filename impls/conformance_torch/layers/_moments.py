"""What BatchNorm and MVN share."""

import torch
from torch import Tensor


def plus_eps(values: Tensor, eps: float, factor: float = 1.0) -> Tensor:
    """factor * values + eps, as a subtraction, since the ONNX exporter drops the addition of an eps up to 1e-8."""
    return torch.rsub(values, eps, alpha=-factor)
