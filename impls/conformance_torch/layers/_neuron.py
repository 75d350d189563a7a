"""What the element-wise layers share."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from conformance.errors import Rejected


def affine(x: Tensor, scale: float, shift: float = 0.0) -> Tensor:
    """scale * x + shift, without a step that changes nothing."""
    if scale == 1:
        return x if shift == 0 else x + shift
    return x * scale if shift == 0 else (x * scale).add_(shift)


def mask(compare: Callable[..., Tensor], x: Tensor, other: Tensor | float) -> Tensor:
    """A comparison as 1 or 0 in the type of `x`. On the CPU, that is several times as fast as going by booleans."""
    if torch.compiler.is_compiling():  # The compiler fuses the cast, and refuses some layouts of `out`.
        return compare(x, other).to(x.dtype)
    return compare(x, other, out=torch.empty_like(x))


def log_of_base(base: float) -> float:
    """The natural logarithm of the `base` of Exp or Log, where -1 stands for e."""
    if base == -1:
        return 1.0
    if not 0 < base < math.inf:
        raise Rejected(f"base must be positive and finite, or -1 for e, not {base}")
    return math.log(base)
