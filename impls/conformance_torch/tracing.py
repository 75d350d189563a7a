"""Records what Torch computes while a callable runs. The harness finds this module through an entry point."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from conformance.schema.blobs import Array
from conformance_torch.observing import float_tensors, in_mode, snapshot
from conformance_torch.precision import full_float32


class OperatorRecorder(TorchFunctionMode):
    """Adds the result of each operator to `tensors`, and notes where in the module it is computed."""

    def __init__(self, tensors: dict[str, Array]) -> None:
        super().__init__()
        self.tensors = tensors
        self.places: dict[str, str] = {}
        self.formats: set[str] = set()  # The floating-point types that occur, such as float16.
        self._open: list[str] = []  # The parts of the module that are running, the innermost last.
        self._constants: dict[str, list[torch.Tensor]] = {}

    @property
    def place(self) -> str | None:
        """The part of the module that is running, or that was when it raised."""
        return self._open[-1] if self._open else None

    def constants_of(self, name: str) -> list[Array]:
        """The arguments after the first of the operator that made a tensor, among which are its weights."""
        return [snapshot(tensor) for tensor in self._constants.get(name, ())]

    def call(self, port: Callable[..., Any], arrays: Sequence[Array], training: bool) -> Any:
        arguments: list[Any] = list(arrays)
        with ExitStack() as stack:
            stack.enter_context(torch.no_grad())
            if isinstance(port, torch.nn.Module):
                state = [*port.parameters(), *port.buffers()]
                like = next((tensor for tensor in state if tensor.is_floating_point()), torch.empty(0))
                arguments = [torch.from_numpy(values).to(like) for values in arrays]
                stack.enter_context(in_mode(port, training))
                self._watch(port, stack)
            stack.enter_context(full_float32())
            with self:
                return port(*arguments)

    def _watch(self, module: torch.nn.Module, stack: ExitStack) -> None:
        """Keep track of the running part, with hooks that go again when the stack closes."""

        def leave(*_: Any) -> None:
            self._open.pop()

        for name, part in module.named_modules():
            if name and not isinstance(part, torch.jit.ScriptModule):
                place = f"the attribute {name} ({type(part).__name__})"
                stack.enter_context(part.register_forward_pre_hook(lambda *_, place=place: self._open.append(place)))
                stack.enter_context(part.register_forward_hook(leave))

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        operator = getattr(function, "__name__", "tensor")
        others = (*args[1:], *(kwargs or {}).values())
        for value in float_tensors(result):
            name = f"{operator} {len(self.tensors)}"
            self.tensors[name] = snapshot(value)
            self.places[name] = f"{operator} in {self.place}" if self.place else f"a call of {operator}"
            self.formats.add(str(value.dtype).removeprefix("torch."))
            self._constants[name] = [each for each in others if isinstance(each, torch.Tensor)]
        return result
