"""Finds the definition of a layer type by its name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from conformance.errors import Unsupported, suggestion
from conformance.layer_modules import layer_module, module_names, squash
from conformance.schema import Message
from conformance.schema.blobs import Shape
from conformance.schema.convert import to_layer

if TYPE_CHECKING:
    from conformance.layers.definition import Definition

_PACKAGE = "conformance.layers.bvlc"


@cache
def _lookup(name: str) -> type[Definition] | None:
    module = layer_module(_PACKAGE, name)
    members = vars(module).items() if module else ()
    return next((value for key, value in members if squash(key) == squash(name) and isinstance(value, type)), None)


def layer_types() -> list[str]:
    """Every layer type that has a definition."""
    return [found.__name__ for name in module_names(_PACKAGE) if (found := _lookup(name))]


def definition_class(layer_type: str) -> type[Definition]:
    found = _lookup(layer_type)
    if found is None or found.__name__ != layer_type:
        hint = f"; did you mean {found.__name__!r}?" if found else suggestion(layer_type, layer_types())
        raise Unsupported(f"unknown layer type {layer_type!r}{hint}")
    return found


def define(
    layer: Message | str | Mapping[str, Any],
    shapes: Sequence[Shape],
    top_count: int = 1,
    phase: str = "TEST",
    revision: str = "1.0",
) -> Any:
    """Set a layer up as Caffe does, and return its `Definition`. Raises `Rejected` or `Undefined`."""
    message = to_layer(layer)
    return definition_class(message.type)(message, shapes, top_count, phase, revision)
