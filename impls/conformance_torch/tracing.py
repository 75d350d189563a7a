"""Records what Torch computes while a callable runs. The harness finds this module through an entry point."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from conformance.schema.blobs import Array
from conformance_torch.precision import full_float32


class _Recorder(TorchFunctionMode):
    def __init__(self, tensors: dict[str, Array]) -> None:
        super().__init__()
        self.tensors = tensors

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        for value in result if isinstance(result, list | tuple) else [result]:
            if isinstance(value, torch.Tensor) and value.is_floating_point():
                name = f"{getattr(function, '__name__', 'tensor')} {len(self.tensors)}"
                # A copy, since a later operator may work in place.
                copy = value.detach().to("cpu", torch.float32, copy=True, memory_format=torch.contiguous_format)
                self.tensors[name] = copy.numpy()
        return result


@contextmanager
def _in_mode(module: torch.nn.Module, training: bool) -> Iterator[None]:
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


def call_recording(port: Callable[..., Any], arrays: Sequence[Array], tensors: dict[str, Array], training: bool) -> Any:
    """Call the port, and add each operator's result to `tensors`."""
    arguments: list[Any] = list(arrays)
    mode: AbstractContextManager[None] = nullcontext()
    if isinstance(port, torch.nn.Module):
        state = [*port.parameters(), *port.buffers()]
        like = next((tensor for tensor in state if tensor.is_floating_point()), torch.empty(0))
        arguments = [torch.from_numpy(values).to(like) for values in arrays]
        mode = _in_mode(port, training)
    with torch.no_grad(), mode, full_float32(), _Recorder(tensors):
        return port(*arguments)
