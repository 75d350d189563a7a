"""Any Caffe layer as an `nn.Module` that holds its weights."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn

from conformance import Rejected, define
from conformance.cases.tensors import seeded_blobs
from conformance.layers.fork import load_forks, schema_of
from conformance.layers.lookup import kind_of, read_layer
from conformance.schema import Message, fork_name, is_repeated, layer_type
from conformance.schema.convert import to_layer
from conformance_torch.layers import find_run


def _plain(message: Message) -> SimpleNamespace:
    """A message's fields, defaults included, as plain attributes. The compiler cannot read a protobuf.

    Lists of messages are left out: they hold weights and rules for the net, and no parameter of a layer.
    """
    fields = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if not field.message_type:
            fields[field.name] = tuple(value) if is_repeated(field) else value
        elif not is_repeated(field):
            fields[field.name] = _plain(value)
    return SimpleNamespace(**fields)


class Layer(nn.Module):
    """A Caffe layer, from its LayerParameter as prototxt, a mapping or a message.

    `bottom_shapes` fix the shapes of the weights; later calls may use any shapes that fit those.
    `blobs` are the weights in Caffe's order and layout, seeded when absent. `train()` and `eval()`
    select Caffe's phase. A call returns the top, or a tuple unless there is exactly one.

    It compiles to one graph for bottoms with as many axes as `bottom_shapes` or an earlier call had.
    """

    def __init__(
        self,
        layer: str | Mapping[str, Any] | Message,
        bottom_shapes: Sequence[Sequence[int]],
        blobs: Sequence[Any] | None = None,
        top_count: int | None = None,
        revision: str = "1.0",
        forks: Sequence[str | Path] | str | Path = (),
    ) -> None:
        super().__init__()
        self.revision = revision
        message = read_layer(layer, load_forks(forks), len(bottom_shapes))
        self.fork = fork_name(message)
        self.serialized = message.SerializeToString()  # Bytes, so that the module pickles and copies.
        self.top_count = len(message.top) or 1 if top_count is None else top_count
        self.bottom_shapes = [tuple(shape) for shape in bottom_shapes]
        definition = define(message, self.bottom_shapes, self.top_count, "TEST", revision)
        values = [torch.as_tensor(blob).detach().clone() for blob in blobs or seeded_blobs(definition, message.name)]
        definition.check_blob_shapes([tuple(value.shape) for value in values])
        self.blobs = nn.ParameterList(
            nn.Parameter(value if value.is_floating_point() else value.float(), i in definition.gradient_blobs)
            for i, value in enumerate(values)
        )
        self._set_up()

    def message(self) -> Message:
        """The layer as a new LayerParameter."""
        return to_layer(self.serialized, schema_of(self.fork))

    def _set_up(self) -> None:
        """Defines the layer for both phases now, since a compiled `forward` cannot."""
        self._run = find_run(kind_of(self.message()))
        self._definitions: dict[tuple[str, tuple[int, ...]], Any] = {}
        for phase in ("TEST", "TRAIN"):
            with suppress(Rejected):  # A call in that phase raises it again.
                self._definition(phase, self.bottom_shapes)

    def _definition(self, phase: str, shapes: Sequence[Sequence[int]]) -> Any:
        """One definition serves all bottoms with the same numbers of axes. The layer's function checks their sizes."""
        key = (phase, tuple(len(shape) for shape in shapes))
        if key not in self._definitions:
            sizes = [tuple(int(size) for size in shape) for shape in shapes]
            definition = define(self.message(), sizes, self.top_count, phase, self.revision)
            definition.check_blob_shapes([tuple(blob.shape) for blob in self.blobs])
            definition.layer = _plain(definition.layer)
            self._definitions[key] = definition
        return self._definitions[key]

    def forward(self, *bottoms: Tensor) -> Tensor | tuple[Tensor, ...]:
        layer = self._definition("TRAIN" if self.training else "TEST", [bottom.shape for bottom in bottoms])
        values = self._run(layer, *bottoms, *self.blobs)
        if layer.updates_blobs:
            with torch.no_grad():
                for blob, updated in zip(self.blobs, values[layer.top_count :]):
                    blob.copy_(updated)
        return values[0] if layer.top_count == 1 else tuple(values[: layer.top_count])

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what `_set_up` makes, so that a saved module does not depend on the harness's classes."""
        return {name: value for name, value in super().__getstate__().items() if name not in ("_run", "_definitions")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(
            {"bottom_shapes": [], "fork": None, **state}
        )  # Without the shapes, the first call defines the layer.
        self._set_up()

    def extra_repr(self) -> str:
        return layer_type(self.message())
