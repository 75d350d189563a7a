"""Lets ArgMax and LSTM look at their values on the CPU, to choose a much faster kernel that is exact for them."""

import torch
from torch import Tensor, nn


def readable(x: Tensor) -> bool:
    """Whether Python may branch on the values: that waits for no device, and no graph would keep the branch."""
    if torch.compiler.is_compiling() or torch.jit.is_tracing() or torch._C._are_functorch_transforms_active():
        return False
    return x.is_cpu and type(x) in (Tensor, nn.Parameter)  # A subclass may have no values.
