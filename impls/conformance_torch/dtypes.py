"""The types that the layers compute in, and Caffe's float32 parameters."""

import math

import torch
from torch import Tensor

FLT_MAX = 3.4028234663852886e38


def wide(tensor: Tensor) -> torch.dtype:
    """The type to count and sum in: the tensor's own, but at least float32."""
    return torch.float64 if tensor.dtype == torch.float64 else torch.float32


def cast(tensor: Tensor, dtype: torch.dtype) -> Tensor:
    """The same as `tensor.to(dtype)`, which costs as much as a small operator even where it has nothing to do."""
    return tensor if tensor.dtype == dtype else tensor.to(dtype)


def widened(x: Tensor) -> Tensor:
    """A 16-bit tensor in float32, so that neither sums nor the layer's parameters are rounded to 16 bits."""
    return cast(x, wide(x))


def single(value: float) -> float:
    """A number as Caffe holds it, in float32, for where a comparison or an overflow shows the difference.

    This is Veltkamp's way of keeping 24 bits. Unlike NumPy's cast, it is arithmetic that `torch.compile` can follow.
    """
    if abs(value) >= FLT_MAX + 2.0**103:
        return math.inf if value > 0 else -math.inf
    if abs(value) <= 2.0**-150:
        return 0.0
    spread = value * (2.0**29 + 1)
    return spread - (spread - value)
