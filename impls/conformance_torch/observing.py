"""What `tracing` and `watching` share, since both look into a user's module and must leave it as it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from conformance.schema.blobs import Array


def snapshot(tensor: Tensor) -> Array:
    """The values in float32. They are a copy, since a later operator may work in place."""
    dense = tensor.detach().to_dense()
    return dense.to("cpu", torch.float32, copy=True, memory_format=torch.contiguous_format).numpy()


def float_tensors(values: Any) -> list[Tensor]:
    """The floating-point tensors among an operator's results or arguments, which are one value or a list."""
    several = values if isinstance(values, list | tuple) else [values]
    return [value for value in several if isinstance(value, Tensor) and value.is_floating_point()]


@contextmanager
def in_mode(module: torch.nn.Module, training: bool) -> Iterator[None]:
    """Put a module into a mode, and afterwards back as it was, with the statistics that training has updated.

    A module that is in training mode already keeps its parts as they are, since some may be frozen on purpose.
    """
    modes = {part: part.training for part in module.modules()}
    state = [*module.buffers(), *(weight for weight in module.parameters() if not weight.requires_grad)]
    saved = [(tensor, tensor.clone()) for tensor in state] if training else []
    if not (training and module.training):
        module.train(training)
    try:
        yield
    finally:
        for part, was_training in modes.items():
            part.training = was_training
        for tensor, values in saved:
            tensor.copy_(values)
