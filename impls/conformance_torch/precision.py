"""Keeps Torch from computing float32 in fewer bits while a port is checked.

TF32 on a GPU and bfloat16 in oneDNN keep ten bits or fewer, which no comparison with Caffe survives. Torch 2.9 added
the `fp32_precision` switches beside the older flags, and reading a flag raises while the two disagree. So both kinds
are switched off together, and both are put back.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

_BACKENDS: Any = torch.backends


def _switches() -> list[Any]:
    if not hasattr(_BACKENDS, "fp32_precision"):
        return []
    cudnn, mkldnn = _BACKENDS.cudnn, _BACKENDS.mkldnn
    return [_BACKENDS.cuda.matmul, cudnn.conv, cudnn.rnn, mkldnn.matmul, mkldnn.conv, mkldnn.rnn]


def _switch_off(switches: list[Any]) -> None:
    for switch in switches:
        switch.fp32_precision = "ieee"


def _older_flags() -> tuple[str, bool]:
    """The matrix precision and cuDNN's flag, while all switches are off."""
    try:
        return torch.get_float32_matmul_precision(), _BACKENDS.cudnn.allow_tf32
    except RuntimeError:  # cuDNN's flag disagrees with the switches, so it is on.
        return torch.get_float32_matmul_precision(), True


def _set_older_flags(matrix_precision: str, allow_tf32: bool) -> None:
    """This sets some of the switches too."""
    torch.set_float32_matmul_precision(matrix_precision)
    _BACKENDS.cudnn.allow_tf32 = allow_tf32


@contextmanager
def full_float32() -> Iterator[None]:
    """Within this, every float32 operator keeps all of its bits."""
    switches = _switches()
    before = [switch.fp32_precision for switch in switches]
    _switch_off(switches)
    older = _older_flags()
    _set_older_flags("highest", False)
    _switch_off(switches)
    try:
        yield
    finally:
        _set_older_flags(*older)
        for switch, value in zip(switches, before):
            switch.fp32_precision = "none"  # A switch that followed the global one goes on following it.
            if switch.fp32_precision != value:
                switch.fp32_precision = value
