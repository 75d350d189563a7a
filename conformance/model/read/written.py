"""A net as its file gives it, before any state is chosen. Each layer is read in the schema of its own fork."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from conformance.errors import Unsupported
from conformance.layers.fork import Fork
from conformance.layers.lookup import kind_of, read_layer
from conformance.model.read.sources import SINKS, SOURCES
from conformance.schema import Message, layer_type
from conformance.schema.convert import FieldError, to_layer, to_outline


@dataclass
class WrittenNet:
    """`outer` is the NetParameter without its `layer` entries, which are in `layers`.

    A layer that cannot be read is there too, with only its name, type, wiring and state rules. It blocks no more than
    what depends on it.
    """

    outer: Message
    layers: list[Message] = field(default_factory=list)
    unreadable: dict[int, str] = field(default_factory=dict)  # By the `id` of a layer: where it is, and why.

    def add(self, source: str | bytes, forks: Sequence[Fork], line: int | None = None) -> None:
        """Read one layer, whose text starts on `line`. Raises `FieldError` if it is not even well formed."""
        try:
            layer = read_layer(source, forks)
            if not kind_of(layer).is_layer:
                raise Unsupported(f"unknown layer type {layer.type!r}")
            self.layers.append(layer)
            return
        except (FieldError, Unsupported) as error:
            refusal: Exception = error
        outline = to_outline(source)
        if outline.type in (*SOURCES, *SINKS):  # They compute nothing, and so have no definition.
            try:
                self.layers.append(to_layer(source))
                return
            except FieldError as error:
                refusal = error
        cause = str(refusal)
        if outline.type == "Python" and type(refusal) is Unsupported:
            cause = f"it is the Python layer {layer_type(outline)}, whose code is never imported from a prototxt"
        if line is None:
            place = f"layer {outline.name!r}"
        else:
            place = f"line {line + getattr(refusal, 'line', 1) - 1}, layer {outline.name!r}"
        self.layers.append(outline)
        self.unreadable[id(outline)] = f"{place}: {cause}"
