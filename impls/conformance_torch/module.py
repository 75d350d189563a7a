"""Any Caffe layer as an `nn.Module` that holds its weights."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn

from conformance import Rejected, define
from conformance.layers.fork import load_forks, schema_of
from conformance.layers.lookup import kind_of, read_layer
from conformance.model.train.flow import lr_mult
from conformance.model.train.training_net import Fill, first_values
from conformance.schema import Message, fork_name, is_repeated, layer_type
from conformance.schema.convert import to_layer
from conformance_torch.layers import find_run
from conformance_torch.layers.filler import fill_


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


def torch_fill(revision: str) -> Fill:
    """Caffe's fillers, which draw from Torch's generator."""
    return lambda filler, shape: fill_(torch.empty(shape, dtype=torch.float32, device="cpu"), filler, revision).numpy()


class LayerFunction(nn.Module):
    """A layer's function for both phases, without its weights. `train()` and `eval()` select Caffe's phase."""

    def __init__(self, message: Message, bottom_shapes: Sequence[Sequence[int]], top_count: int, revision: str) -> None:
        super().__init__()
        self.revision = revision
        self.fork = fork_name(message)
        self.serialized = message.SerializeToString()  # Bytes, so that the module pickles and copies.
        self.top_count = top_count
        self.bottom_shapes = [tuple(shape) for shape in bottom_shapes]
        self._set_up()

    def message(self) -> Message:
        """The layer as a new LayerParameter."""
        return to_layer(self.serialized, schema_of(self.fork))

    def _set_up(self) -> None:
        """Defines the layer for both phases now, since compiled code cannot."""
        self._run = find_run(kind_of(self.message()))
        self._definitions: dict[tuple[str, tuple[int, ...]], Any] = {}
        for phase in ("TEST", "TRAIN"):
            with suppress(Rejected):  # A call in that phase raises it again.
                self._definition(phase, self.bottom_shapes, None)

    def _definition(self, phase: str, shapes: Sequence[Sequence[int]], blobs: Sequence[Tensor] | None) -> Any:
        """One definition serves all bottoms with the same numbers of axes. The layer's function checks their sizes."""
        key = (phase, tuple(len(shape) for shape in shapes))
        if key not in self._definitions:
            sizes = [tuple(int(size) for size in shape) for shape in shapes]
            definition = define(self.message(), sizes, self.top_count, phase, self.revision)
            if blobs is not None:
                definition.check_blob_shapes([tuple(blob.shape) for blob in blobs[: len(definition.blob_shapes)]])
            definition.layer = _plain(definition.layer)
            self._definitions[key] = definition
        return self._definitions[key]

    def compute(self, bottoms: Sequence[Tensor], blobs: Sequence[Tensor]) -> Sequence[Tensor]:
        """The tops. Blobs that the forward pass changes are updated in place."""
        layer = self._definition("TRAIN" if self.training else "TEST", [bottom.shape for bottom in bottoms], blobs)
        values = self._run(layer, *bottoms, *blobs)
        if layer.updates_blobs:
            with torch.no_grad():
                for index, updated in enumerate(values[layer.top_count :]):
                    if index not in layer.gradient_blobs:  # Those are unchanged, and autograd has kept them.
                        blobs[index].copy_(updated)
        return values[: layer.top_count]

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what `_set_up` makes, so that a saved module does not depend on the harness's classes."""
        return {name: value for name, value in super().__getstate__().items() if name not in ("_run", "_definitions")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Without the shapes, the first call defines the layer.
        super().__setstate__({"bottom_shapes": [], "fork": None, **state})
        self._set_up()

    def extra_repr(self) -> str:
        return layer_type(self.message())


class Layer(LayerFunction):
    """A Caffe layer, from its LayerParameter as prototxt, a mapping or a message.

    `bottom_shapes` fix the shapes of the weights; later calls may use any shapes that fit those.
    `blobs` are the weights in Caffe's order and layout, and come from the layer's fillers when absent. One with
    `lr_mult: 0` requires no gradient. `train()` and `eval()` select Caffe's phase. A call returns the top, or a tuple
    unless there is exactly one.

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
        message = read_layer(layer, load_forks(forks), len(bottom_shapes))
        if top_count is None:
            top_count = len(message.top) or 1
        definition = define(message, [tuple(shape) for shape in bottom_shapes], top_count, "TEST", revision)
        super().__init__(message, bottom_shapes, top_count, revision)
        if not blobs:
            blobs = [first_values(definition, i, torch_fill(revision)) for i in range(len(definition.blob_shapes))]
        values = [torch.as_tensor(blob).detach().clone() for blob in blobs]
        definition.check_blob_shapes([tuple(value.shape) for value in values])
        self.blobs = nn.ParameterList(
            nn.Parameter(value if value.is_floating_point() else value.float(), lr_mult(definition, i) != 0)
            for i, value in enumerate(values)
        )

    def forward(self, *bottoms: Tensor) -> Tensor | tuple[Tensor, ...]:
        tops = self.compute(bottoms, list(self.blobs))
        return tops[0] if len(tops) == 1 else tuple(tops)
