"""Cheap looks at a tensor's values, by which a layer may choose a stock kernel that is exact for them."""

import math

import torch
from torch import Tensor, nn

from conformance_torch.layers._classes import wide


def captured() -> bool:
    """Whether the code is being turned into a graph, or transformed, instead of run as it stands."""
    return bool(torch.compiler.is_compiling() or torch.jit.is_tracing() or torch._C._are_functorch_transforms_active())


def readable(x: Tensor) -> bool:
    """Whether Python may branch on the values: that waits for no device, and no graph would keep the branch."""
    return not captured() and x.is_cpu and type(x) in (Tensor, nn.Parameter)  # A subclass may have no values.


def known_finite(x: Tensor) -> bool:
    """True only if all values are finite. It is also False if they may not be read or their sum overflows."""
    return readable(x) and math.isfinite(x.detach().sum(dtype=wide(x)))
