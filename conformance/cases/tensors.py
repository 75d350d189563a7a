"""The ways to write a tensor in a case file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from conformance.cases.document import Container, List, Map, scalar
from conformance.cases.seeded import Stream, in_chunks
from conformance.errors import InputError
from conformance.layers.definition import MAX_AXES, Definition
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array, Shape

MAX_VALUES = 1 << 29  # In one tensor, and in all bottoms, blobs or tops of a case: 2 GiB.
_KINDS = ("values", "fill", "normal", "uniform", "choice", "labels")
_OPTIONS: dict[str, dict[str, Any]] = {
    "normal": {"mean": 0, "std": 1},
    "uniform": {"min": 0, "max": 1},
    "labels": {"classes": None, "ignore": None, "share": 0.2},
}


@dataclass(frozen=True)
class Recipe:
    """A tensor that is not made until it is needed. `kind` is `file` or one of the keys beside `shape`."""

    shape: Shape
    kind: str = "normal"
    argument: Any = field(default_factory=dict)

    def make(self, seed: str) -> Array:
        """A new float32 array."""
        if self.kind == "file":
            return np.asarray(np.load(self.argument, allow_pickle=False), np.float32, order="C")
        if self.kind == "values":
            return np.array(self.argument, np.float32).reshape(self.shape)
        if self.kind == "fill":
            return np.full(self.shape, self.argument, np.float32)
        stream = Stream(seed)
        return in_chunks(math.prod(self.shape), lambda count: self._draw(stream, count)).reshape(self.shape)

    def _draw(self, stream: Stream, count: int) -> Array:
        if self.kind == "choice":
            return np.asarray(self.argument[stream.below(len(self.argument), count)])
        settings = _OPTIONS[self.kind] | self.argument
        if self.kind == "normal":
            return np.asarray(stream.normal(count) * settings["std"] + settings["mean"])
        if self.kind == "uniform":
            return np.asarray(stream.uniform(count) * (settings["max"] - settings["min"]) + settings["min"])
        labels = stream.below(settings["classes"], count)
        if settings["ignore"] is None:
            return labels
        return np.where(stream.uniform(count) < settings["share"], settings["ignore"], labels)


def literal(values: Array) -> Recipe:
    """The recipe for values that are already known."""
    return Recipe(values.shape, "values", values)


def seeded_blobs(layer: Definition, seed: str) -> list[Array]:
    """Weights for a layer that was given none."""
    blobs = []
    for index, (shape, recipe) in enumerate(zip(layer.blob_shapes, layer.blob_recipes(), strict=True)):
        kind, argument = next(iter(recipe.items()))
        blobs.append(Recipe(shape, kind, argument).make(f"{seed}/blobs/{index}"))
    return blobs


def read_tensor(owner: Map | List, key: Any) -> Recipe:
    """The tensor under `key` of `owner`."""
    entry = owner[key]
    if not isinstance(entry, Map):
        return literal(_numbers(owner, key))
    if "file" in entry:
        entry.check_keys(["file"], ["file"])
        return _read_file(entry)
    entry.check_keys(["shape", *_KINDS, "file"], ["shape"])
    kinds = [kind for kind in _KINDS if kind in entry]
    if len(kinds) != 1:
        raise entry.error(f"a tensor with a shape needs exactly one of {', '.join(_KINDS)}")
    shape, kind = read_shape(entry), kinds[0]
    if kind in _OPTIONS:
        return Recipe(shape, kind, _options(entry, kind))
    values = _numbers(entry, kind)
    if kind == "values" and (values.size != math.prod(shape) or (values.ndim > 1 and values.shape != shape)):
        raise entry.error(f"the shape {list(shape)} does not fit values of shape {list(values.shape)}", kind)
    if kind == "fill" and values.ndim:
        raise entry.error("fill must be one number", kind)
    if kind == "choice" and (values.ndim != 1 or not values.size):
        raise entry.error("choice must be a list of one or more numbers", kind)
    return Recipe(shape, kind, values)


def read_shape(entry: Map) -> Shape:
    """The sizes under a mapping's key `shape`."""
    sizes = entry["shape"]
    if not isinstance(sizes, List) or not all(type(size) is int and size >= 0 for size in sizes):
        raise entry.error("shape must be a list of whole numbers, none of them negative", "shape")
    return _within_limits(tuple(sizes), entry, "shape")


def _within_limits(shape: Shape, owner: Container, key: Any) -> Shape:
    if len(shape) > MAX_AXES:
        raise owner.error(f"the tensor has {len(shape)} axes; Caffe's limit is {MAX_AXES}", key)
    if math.prod(size or 1 for size in shape) > MAX_VALUES:
        raise owner.error(f"the shape {list(shape)} is too large; the limit is {MAX_VALUES:,} values", key)
    return shape


def _numbers(owner: Map | List, key: Any) -> Array:
    """A number or a nested list, as a float32 array. The first item at each depth sets the shape."""
    shape, first = [], owner[key]
    while isinstance(first, List):
        shape.append(len(first))
        first = first[0] if first else None
    _within_limits(tuple(shape), owner, key)
    flat: list[float] = []

    def collect(parent: Map | List, index: Any, depth: int) -> None:
        item = parent[index]
        wanted = shape[depth] if depth < len(shape) else None  # The length of the list, or None for a number.
        length = len(item) if isinstance(item, List) else None
        if length != wanted:
            found = "a single value" if length is None else f"a list of {length}"
            first_row = "a number" if wanted is None else f"a list of {wanted}"
            raise parent.error(f"the list is ragged: {found} stands where the first row has {first_row}", index)
        if length is None:
            flat.append(_number(parent, index))
        else:
            for i in range(length):
                collect(item, i, depth + 1)

    collect(owner, key, 0)
    return np.array(flat, np.float32).reshape(shape)


def _number(owner: Map | List, key: Any) -> float:
    """One number that fits in a float32. It may be in quotes."""
    item = owner[key]
    if isinstance(item, str):
        item = scalar(item)
    if item is None:
        raise owner.error("expected a number, found nothing", key)
    if type(item) not in (int, float):
        found = "a mapping" if isinstance(item, Map) else repr(item)[:60]
        raise owner.error(f"expected a number, found {found}", key)
    if FLT_MAX * (1 + 2.0**-25) < abs(item) < math.inf:  # Just above FLT_MAX it still rounds down to that.
        raise owner.error(f"{item:g} does not fit in a float32; write inf if you mean it", key)
    return item


def _options(entry: Map, kind: str) -> Mapping[str, Any]:
    """The options that a random tensor states, checked. The defaults are added when its values are made."""
    if entry[kind] is None and kind != "labels":
        return {}
    given = entry[kind]
    if not isinstance(given, Map):
        raise entry.error(f"{kind} must be a mapping with any of {', '.join(_OPTIONS[kind])}", kind)
    given.check_keys(_OPTIONS[kind], ["classes"] if kind == "labels" else [])
    options = {key: given.typed(key, int | float, "a number") for key in given if given[key] is not None}
    if not all(abs(value) <= FLT_MAX for value in options.values()):
        raise given.error(f"{kind} needs finite numbers")
    settings = _OPTIONS[kind] | options
    if kind == "normal" and settings["std"] < 0:
        raise given.error("std cannot be negative")
    if kind == "uniform" and settings["min"] > settings["max"]:
        raise given.error("min cannot exceed max")
    if kind == "labels":
        if not 0 <= settings["share"] <= 1:
            raise given.error("share must lie between 0 and 1")
        if type(settings["classes"]) is not int or not 0 < settings["classes"] <= 1 << 24:
            raise given.error("classes must be a count")
        if "share" in options and "ignore" not in given:
            raise given.error("share needs an ignore label")
    return options


def _read_file(entry: Map) -> Recipe:
    path: Path = entry.path.parent / entry.typed("file", str, "a path")
    try:
        values = open_npy(path)
    except InputError as error:
        raise entry.error(str(error), "file") from None
    return Recipe(_within_limits(values.shape, entry, "file"), "file", path)


def open_npy(path: Path) -> Array:
    """A user's file of real numbers, mapped and not yet read."""
    try:
        values: Array = np.lib.format.open_memmap(path, "r")
    except (OSError, ValueError, EOFError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path} as a .npy file of numbers: {cause}") from None
    return real_numbers(values, str(path))


def real_numbers(values: Any, what: str) -> Array:
    """A user's values as an array, which is not yet converted. `what` names them in the error if they are not real."""
    array: Array = np.asanyarray(values)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} holds {array.dtype}, not real numbers")
    return array
