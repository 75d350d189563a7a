"""Gives each layer its weights, as Caffe does when it loads a caffemodel."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np

from conformance.cases.tensors import real_numbers, seeded_blobs
from conformance.errors import InputError, suggestion
from conformance.layers.definition import Definition
from conformance.layers.fillers import is_layer_default
from conformance.model.net import squeezed
from conformance.model.read.caffemodel import read_caffemodel
from conformance.model.read.named_weights import read_named_weights
from conformance.schema import Message, enum_name
from conformance.schema.blobs import Array, Shape, StoredBlob, read_blob

_MAX_LISTED = 20  # The most layers that an error names.
Supplied = Mapping[str, Sequence[Any]]  # By a layer's name, its first blobs. None leaves one as it is.


def blob_key(layer: Message, index: int) -> Hashable:
    """What identifies one of a layer's blobs in the net. Blobs with the same `param` name are one blob."""
    if index < len(layer.param) and layer.param[index].name:
        return str(layer.param[index].name)
    return id(layer), index


class Weights:
    """The weights of a net's layers: the user's, a file's, the prototxt's own, or seeded if there is no file."""

    def __init__(self, prototxt: Path, layers: Sequence[Message], path: Path | None, supplied: Supplied) -> None:
        self.path, self.source = path, path or prototxt
        self.unused: list[str] = []
        self.filled: dict[str, None] = {}  # The layers of which a blob comes from a constant filler.
        self._stored: dict[int, dict[int, StoredBlob]] = {}  # By the `id` of the layer, and the blob's index.
        self._counts: dict[int, int] = {}  # How many blobs a layer has, where its file says so.
        self._supplied: dict[int, dict[int, Array]] = {}
        self._values: dict[Hashable, Array] = {}  # By `blob_key`.
        self._seeded: set[Hashable] = set()
        self._first_values: Callable[[Definition, int], Array] | None = None
        self._by_name = {layer.name: layer for layer in reversed(layers)}  # Caffe takes the first of a name.
        for layer in reversed([layer for layer in layers if layer.blobs]):
            self._store_all(layer, [read_blob(memoryview(blob.SerializeToString())) for blob in layer.blobs])
        if path:
            self._read(path)
        for name, blobs in supplied.items():
            self._supply(prototxt, name, blobs)

    def _read(self, path: Path) -> None:
        named = read_named_weights(path)
        if named is None:
            for name, blobs in read_caffemodel(path):
                if name in self._by_name:
                    self._store_all(self._by_name[name], blobs)
                elif blobs:
                    self.unused.append(name)
            return
        for (name, index), values in named.items():
            if name in self._by_name:
                may_be_padded = values.ndim == 4  # As in an export of an old caffemodel without its prototxt.
                self._store(self._by_name[name], index, StoredBlob(values.ravel(), values.shape, may_be_padded))
        self.unused = list(dict.fromkeys(name for name, _ in named if name not in self._by_name))

    def _store_all(self, layer: Message, blobs: list[StoredBlob]) -> None:
        self._counts[id(layer)], self._stored[id(layer)] = len(blobs), {}
        for index, blob in enumerate(blobs):
            self._store(layer, index, blob)

    def _store(self, layer: Message, index: int, blob: StoredBlob) -> None:
        self._stored.setdefault(id(layer), {})[index] = blob
        self._values[blob_key(layer, index)] = blob.values

    def _supply(self, prototxt: Path, name: str, blobs: Sequence[Any]) -> None:
        if name not in self._by_name:
            raise InputError(
                f"{prototxt}: the net has no layer {name!r} to give blobs to{suggestion(name, self._by_name)}"
            )
        if not isinstance(blobs, list | tuple):
            raise InputError(f"blobs[{name!r}] must be a list with one array for each blob")
        own = self._supplied[id(self._by_name[name])] = {}
        for index, values in enumerate(blobs):
            if values is None:
                continue
            array = real_numbers(values, f"blob {index} that is given to {name!r}")
            own[index] = np.array(array, np.float32, order="C")

    def completed_by(self, first_values: Callable[[Definition, int], Array]) -> "Weights":
        """A copy in which a function of the layer and the index gives each blob that is missing, as in training."""
        other = copy(self)
        other._values = {key: values for key, values in self._values.items() if key not in self._seeded}
        other._first_values = first_values
        return other

    def of(self, definitions: Sequence[Definition]) -> list[tuple[Array, ...]]:
        """Each layer's blobs. One error names all the layers whose weights are missing or misshapen."""
        supplied_faults = [self._take_supplied(definition) for definition in definitions]
        for number, definition in enumerate(definitions):
            if self._first_values:
                self._complete(definition, self._first_values)
            elif self.path:
                self._fill(definition)
            else:
                self._seed(definition, f"{number}/{definition.layer.name}")
        first_shapes: dict[Hashable, Shape] = {}
        listed = []
        for definition, supplied_fault in zip(definitions, supplied_faults):
            fault = supplied_fault or self._fault(definition, first_shapes)
            if fault:
                listed.append(f"layer {definition.layer.name!r}: {fault}")
        if listed:
            raise self._error(listed)
        return [self._blobs(definition) for definition in definitions]

    def _take_supplied(self, definition: Definition) -> str | None:
        """Put the user's blobs in place, or say why one does not fit. Axes of size 1 and a single number are free."""
        layer, shapes = definition.layer, definition.blob_shapes
        for index, values in self._supplied.get(id(layer), {}).items():
            if index >= len(shapes):
                return f"it has {len(shapes)} blobs, so there is no blob {index} to give"
            if values.ndim == 0:
                values = np.full(shapes[index], values)
            if squeezed(values.shape) != squeezed(shapes[index]):
                return f"blob {index} has the shape {list(shapes[index])}, and is given as {list(values.shape)}"
            self._stored.get(id(layer), {}).pop(index, None)
            self._values[blob_key(layer, index)] = values.ravel()
        return None

    def _complete(self, definition: Definition, first_values: Callable[[Definition, int], Array]) -> None:
        for index in range(len(definition.blob_shapes)):
            key = blob_key(definition.layer, index)
            if key not in self._values:
                self._values[key] = first_values(definition, index).ravel()

    def _fill(self, definition: Definition) -> None:
        """Fill the blobs that the file lacks as Caffe would, where that is surely meant and involves no chance.

        It is meant if the prototxt has a constant other than 0 for the first blob, or the user has given a blob.
        Otherwise a layer that was renamed would silently get zeros.
        """
        layer, fillers = definition.layer, definition.fillers
        is_written = fillers and not is_layer_default(fillers[0])
        is_meant = id(layer) in self._supplied or (is_written and fillers[0].type == "constant" and fillers[0].value)
        if not is_meant or self._stored.get(id(layer)):
            return
        for index, (filler, shape) in enumerate(zip(fillers, definition.blob_shapes)):
            if filler.type == "constant" and blob_key(layer, index) not in self._values:
                self._values[blob_key(layer, index)] = np.full(math.prod(shape), filler.value, np.float32)
                self.filled[layer.name] = None

    def _blobs(self, definition: Definition) -> tuple[Array, ...]:
        layer, shapes = definition.layer, definition.blob_shapes
        return tuple(self._values[blob_key(layer, index)].reshape(shape) for index, shape in enumerate(shapes))

    def _error(self, faults: Sequence[str]) -> InputError:
        lines = [f"{self.source}: the weights do not fit the net:", *faults[:_MAX_LISTED]]
        if len(faults) > _MAX_LISTED:
            lines.append(f"and {len(faults) - _MAX_LISTED} more layers")
        if self.unused:
            lines.append(f"The file's unused weights: {', '.join(self.unused[:_MAX_LISTED])}")
        if any("missing" in fault for fault in faults):
            lines.append("If the model's own script sets a blob, give it with --blob LAYER/INDEX=FILE.npy.")
        return InputError("\n  ".join(lines))

    def _seed(self, definition: Definition, seed: str) -> None:
        keys = [blob_key(definition.layer, index) for index in range(len(definition.blob_shapes))]
        if not all(key in self._values for key in keys):
            self._seeded.update(key for key in keys if key not in self._values)
            for key, values in zip(keys, seeded_blobs(definition, seed)):
                self._values.setdefault(key, values)

    def _fault(self, definition: Definition, first_shapes: dict[Hashable, Shape]) -> str | None:
        """What is wrong with a layer's weights, if anything.

        `first_shapes` collects the shape that each blob has in its first layer, which those that share it must keep.
        """
        layer, shapes = definition.layer, definition.blob_shapes
        stored = self._stored.get(id(layer), {})
        count = max(stored, default=-1) + 1
        if count > len(shapes) or 0 < self._counts.get(id(layer), 0) < len(shapes):
            return f"it has {len(shapes)} blobs, and the file has {self._counts.get(id(layer), count)} for it"
        for index, shape in enumerate(shapes):
            key = blob_key(layer, index)
            if index in stored and not stored[index].fits(shape):
                return f"blob {index} has the shape {list(shape)}, and in the file {list(stored[index].shape)}"
            if key not in self._values:
                if self._by_name.get(layer.name) is not layer:
                    return "its weights are missing, as Caffe gives them to the first layer of that name"
                return "its weights are missing" if index == 0 else f"its blob {index} is missing"
            first_shape = first_shapes.setdefault(key, shape)
            if first_shape != shape and enum_name(layer.param[index], "share_mode") == "STRICT":
                return f"blob {index} has the shape {list(shape)}, but shares {key!r} of {list(first_shape)}"
            if self._values[key].size != math.prod(shape):
                return f"blob {index} needs {math.prod(shape):,} values, and gets {self._values[key].size:,}"
        return None
