"""Gives each layer its weights, as Caffe does when it loads a caffemodel."""

import math
from collections.abc import Hashable, Sequence
from pathlib import Path

from conformance.cases.tensors import seeded_blobs
from conformance.errors import InputError
from conformance.layers.definition import Definition
from conformance.model.read.caffemodel import read_caffemodel
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Array, StoredBlob, read_blob


def _slot(layer: Message, index: int) -> Hashable:
    """Blobs with the same `param` name are one blob."""
    return (index < len(layer.param) and layer.param[index].name) or (id(layer), index)


class Weights:
    """The weights of a net's layers: from a caffemodel, from the prototxt itself, or seeded if there is no file."""

    def __init__(self, prototxt: Path, layers: Sequence[Message], path: Path | None) -> None:
        self.path, self.source = path, path or prototxt
        self.unused: list[str] = []
        self._stored: dict[int, list[StoredBlob]] = {}
        self._values: dict[Hashable, Array] = {}
        self._first = {layer.name: layer for layer in reversed(layers)}  # Caffe looks no further for a name.
        for layer in reversed([layer for layer in layers if layer.blobs]):
            self._store(layer, [read_blob(memoryview(blob.SerializeToString())) for blob in layer.blobs])
        for name, blobs in read_caffemodel(path) if path else ():
            if name in self._first:
                self._store(self._first[name], blobs)
            elif blobs:
                self.unused.append(name)

    def _store(self, layer: Message, blobs: list[StoredBlob]) -> None:
        self._stored[id(layer)] = blobs
        self._values |= {_slot(layer, index): blob.values for index, blob in enumerate(blobs)}

    def of(self, definitions: Sequence[Definition]) -> list[tuple[Array, ...]]:
        """Each layer's blobs. One error names all the layers whose weights are missing or misshapen."""
        if not self.path:
            for number, definition in enumerate(definitions):
                self._seed(definition, f"{number}/{definition.layer.name}")
        owners: dict[Hashable, tuple[int, ...]] = {}
        faults = [f"layer {d.layer.name!r}: {fault}" for d in definitions if (fault := self._fault(d, owners))]
        if faults:
            more = [f"and {len(faults) - 20} more layers"] * (len(faults) > 20)
            unused = [f"The file's unused weights: {', '.join(self.unused[:20])}"] * bool(self.unused)
            raise InputError(
                "\n  ".join([f"{self.source}: the weights do not fit the net:", *faults[:20], *more, *unused])
            )
        return [
            tuple(self._values[_slot(d.layer, i)].reshape(shape) for i, shape in enumerate(d.blob_shapes))
            for d in definitions
        ]

    def _seed(self, definition: Definition, seed: str) -> None:
        slots = [_slot(definition.layer, index) for index in range(len(definition.blob_shapes))]
        if not all(slot in self._values for slot in slots):
            for slot, values in zip(slots, seeded_blobs(definition, seed)):
                self._values.setdefault(slot, values)

    def _fault(self, definition: Definition, owners: dict[Hashable, tuple[int, ...]]) -> str | None:
        layer, shapes = definition.layer, definition.blob_shapes
        stored = self._stored.get(id(layer))
        if stored is not None and len(stored) != len(shapes):
            return f"it has {len(shapes)} blobs, and the file has {len(stored)} for it"
        for index, shape in enumerate(shapes):
            slot = _slot(layer, index)
            if stored and not stored[index].fits(shape):
                return f"blob {index} has the shape {list(shape)}, and in the file {list(stored[index].shape)}"
            if slot not in self._values:
                repeated = self._first.get(layer.name) is not layer
                return "its weights are missing" + ", as Caffe gives them to the first layer of that name" * repeated
            if owners.setdefault(slot, shape) != shape and enum_name(layer.param[index], "share_mode") == "STRICT":
                return f"blob {index} has the shape {list(shape)}, but shares {slot!r} of {list(owners[slot])}"
            if self._values[slot].size != math.prod(shape):
                return f"blob {index} needs {math.prod(shape):,} values, and gets {self._values[slot].size:,}"
        return None
