"""Gives each layer its weights, as Caffe does when it loads a caffemodel."""

import math
from collections.abc import Hashable, Sequence
from pathlib import Path

from conformance.cases.tensors import seeded_blobs
from conformance.errors import InputError
from conformance.layers.definition import Definition
from conformance.model.read.caffemodel import read_caffemodel
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Array, Shape, StoredBlob, read_blob

_MAX_LISTED = 20  # The most layers that an error names.


def _blob_key(layer: Message, index: int) -> Hashable:
    """What identifies one of a layer's blobs in the net. Blobs with the same `param` name are one blob."""
    if index < len(layer.param) and layer.param[index].name:
        return str(layer.param[index].name)
    return id(layer), index


class Weights:
    """The weights of a net's layers: from a caffemodel, from the prototxt itself, or seeded if there is no file."""

    def __init__(self, prototxt: Path, layers: Sequence[Message], path: Path | None) -> None:
        self.path, self.source = path, path or prototxt
        self.unused: list[str] = []
        self._stored: dict[int, list[StoredBlob]] = {}  # By the `id` of the layer.
        self._values: dict[Hashable, Array] = {}  # By `_blob_key`.
        self._by_name = {layer.name: layer for layer in reversed(layers)}  # Caffe takes the first of a name.
        for layer in reversed([layer for layer in layers if layer.blobs]):
            self._store(layer, [read_blob(memoryview(blob.SerializeToString())) for blob in layer.blobs])
        if path is None:
            return
        for name, blobs in read_caffemodel(path):
            if name in self._by_name:
                self._store(self._by_name[name], blobs)
            elif blobs:
                self.unused.append(name)

    def _store(self, layer: Message, blobs: list[StoredBlob]) -> None:
        self._stored[id(layer)] = blobs
        self._values |= {_blob_key(layer, index): blob.values for index, blob in enumerate(blobs)}

    def of(self, definitions: Sequence[Definition]) -> list[tuple[Array, ...]]:
        """Each layer's blobs. One error names all the layers whose weights are missing or misshapen."""
        if not self.path:
            for number, definition in enumerate(definitions):
                self._seed(definition, f"{number}/{definition.layer.name}")
        first_shapes: dict[Hashable, Shape] = {}
        faults = []
        for definition in definitions:
            fault = self._fault(definition, first_shapes)
            if fault:
                faults.append(f"layer {definition.layer.name!r}: {fault}")
        if faults:
            raise self._error(faults)
        return [self._blobs(definition) for definition in definitions]

    def _blobs(self, definition: Definition) -> tuple[Array, ...]:
        layer, shapes = definition.layer, definition.blob_shapes
        return tuple(self._values[_blob_key(layer, index)].reshape(shape) for index, shape in enumerate(shapes))

    def _error(self, faults: Sequence[str]) -> InputError:
        lines = [f"{self.source}: the weights do not fit the net:", *faults[:_MAX_LISTED]]
        if len(faults) > _MAX_LISTED:
            lines.append(f"and {len(faults) - _MAX_LISTED} more layers")
        if self.unused:
            lines.append(f"The file's unused weights: {', '.join(self.unused[:_MAX_LISTED])}")
        return InputError("\n  ".join(lines))

    def _seed(self, definition: Definition, seed: str) -> None:
        keys = [_blob_key(definition.layer, index) for index in range(len(definition.blob_shapes))]
        if not all(key in self._values for key in keys):
            for key, values in zip(keys, seeded_blobs(definition, seed)):
                self._values.setdefault(key, values)

    def _fault(self, definition: Definition, first_shapes: dict[Hashable, Shape]) -> str | None:
        """What is wrong with a layer's weights, if anything.

        `first_shapes` collects the shape that each blob has in its first layer, which those that share it must keep.
        """
        layer, shapes = definition.layer, definition.blob_shapes
        stored = self._stored.get(id(layer))
        if stored is not None and len(stored) != len(shapes):
            return f"it has {len(shapes)} blobs, and the file has {len(stored)} for it"
        for index, shape in enumerate(shapes):
            key = _blob_key(layer, index)
            if stored and not stored[index].fits(shape):
                return f"blob {index} has the shape {list(shape)}, and in the file {list(stored[index].shape)}"
            if key not in self._values:
                if self._by_name.get(layer.name) is not layer:
                    return "its weights are missing, as Caffe gives them to the first layer of that name"
                return "its weights are missing"
            first_shape = first_shapes.setdefault(key, shape)
            if first_shape != shape and enum_name(layer.param[index], "share_mode") == "STRICT":
                return f"blob {index} has the shape {list(shape)}, but shares {key!r} of {list(first_shape)}"
            if self._values[key].size != math.prod(shape):
                return f"blob {index} needs {math.prod(shape):,} values, and gets {self._values[key].size:,}"
        return None
