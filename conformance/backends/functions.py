"""Plain functions, one per layer type, as a backend."""

from collections.abc import Callable
from typing import Any, TypeVar

from conformance.backends.backend import Backend
from conformance.errors import Rejected, Undefined, Unsupported
from conformance.layers.definition import Call, Outputs
from conformance.layers.fork import loaded_files
from conformance.layers.lookup import EXTRAS, kind_of, read_layer, readings
from conformance.schema import layer_type as type_of

Function = TypeVar("Function", bound=Callable[..., Any])


def as_list(tops: Any) -> list[Any]:
    return list(tops) if isinstance(tops, list | tuple) else [tops]


def input_roles(call: Call) -> tuple[tuple[int, ...], list[int]]:
    """Among the bottoms followed by the blobs, the indices of the labels and of those that need gradients.

    It never rejects the call: that is for the port to do, or to be seen not to.
    """
    try:
        layer = call.definition
    except (Rejected, Undefined):
        return kind_of(read_layer(call.layer)).label_bottoms, []
    wanted = layer.gradient_bottoms + [len(call.bottoms) + i for i in layer.gradient_blobs]
    return layer.label_bottoms, wanted if call.top_diffs is not None else []


class ArrayPort(Backend):
    """Register `function(call, *bottoms, *blobs)` on NumPy arrays per layer type, with `@port.layer(type)`.

    A function returns the top, a list of the tops followed by any updated blobs, or `Outputs`.
    """

    def __init__(self, name: str | None = None, precision: str = "float32") -> None:
        self.name = name or self.name
        self.precision = precision
        self.functions: dict[str, Callable[..., Any]] = {}

    def layer(self, layer_type: str) -> Callable[[Function], Function]:
        """A decorator that registers the port of one layer type."""
        readings(layer_type, loaded_files())

        def register(function: Function) -> Function:
            self.functions[layer_type] = function
            if layer_type in EXTRAS:
                self.extras = (*self.extras, layer_type)
            return function

        return register

    def function(self, call: Call) -> Callable[..., Any]:
        name = type_of(call.layer)
        if name not in self.functions:
            raise Unsupported(f"no function is registered for {name}")
        return self.functions[name]

    def forward_outputs(self, call: Call, values: list[Any]) -> Outputs:
        if call.blobs and len(values) == call.top_count + len(call.blobs):
            return Outputs(values[: call.top_count], blobs=values[call.top_count :])
        return Outputs(values)

    def run(self, call: Call) -> Outputs:
        answer = self.function(call)(call, *call.bottoms, *call.blobs)
        return answer if isinstance(answer, Outputs) else self.forward_outputs(call, as_list(answer))
