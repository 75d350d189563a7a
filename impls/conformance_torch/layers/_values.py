"""Lets a layer look at its values on the CPU, to choose a stock kernel that is exact for them.

A GPU and a graph never take such a path, so it is worth having only where it is at least twice as fast.
"""

import math

import torch
from torch import Tensor, nn

from conformance_torch.dtypes import wide


def readable(x: Tensor) -> bool:
    """Whether Python may branch on the values: that waits for no device, and no graph would keep the branch."""
    if torch.compiler.is_compiling() or torch.jit.is_tracing() or torch._C._are_functorch_transforms_active():
        return False
    return x.is_cpu and type(x) in (Tensor, nn.Parameter)  # A subclass may have no values.


def known_finite(x: Tensor) -> bool:
    """True only if all values are finite. It is also False if they may not be read or their sum overflows."""
    return readable(x) and math.isfinite(x.detach().sum(dtype=wide(x)))
