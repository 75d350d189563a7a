"""Records what Torch computes while a callable runs. Imported only if its caller has imported Torch."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from conformance.schema.blobs import Array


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


def call_recording(port: Callable[..., Any], arrays: Sequence[Array], tensors: dict[str, Array]) -> Any:
    """Call the port, and add each operator's result to `tensors`."""
    arguments: list[Any] = list(arrays)
    modes = {}
    if isinstance(port, torch.nn.Module):
        like = next((weight for weight in port.parameters() if weight.is_floating_point()), torch.empty(0))
        arguments = [torch.from_numpy(values).to(like) for values in arrays]
        modes = {module: module.training for module in port.modules()}
        port.eval()
    try:
        with torch.no_grad(), _Recorder(tensors):
            return port(*arguments)
    finally:
        for module, training in modes.items():
            module.training = training
