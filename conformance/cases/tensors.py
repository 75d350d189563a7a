"""The ways to write a tensor in a case file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from conformance.cases.document import List, Map, Node, scalar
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
        o = _OPTIONS[self.kind] | self.argument
        if self.kind == "normal":
            return np.asarray(stream.normal(count) * o["std"] + o["mean"])
        if self.kind == "uniform":
            return np.asarray(stream.uniform(count) * (o["max"] - o["min"]) + o["min"])
        labels = stream.below(o["classes"], count)
        return labels if o["ignore"] is None else np.where(stream.uniform(count) < o["share"], o["ignore"], labels)


def literal(values: Array) -> Recipe:
    """The recipe for values that are already known."""
    return Recipe(values.shape, "values", values)


def seeded_blobs(layer: Definition, seed: str) -> list[Array]:
    """Weights for a layer that was given none."""
    return [
        Recipe(shape, *next(iter(recipe.items()))).make(f"{seed}/blobs/{i}")
        for i, (shape, recipe) in enumerate(zip(layer.blob_shapes, layer.blob_recipes(), strict=True))
    ]


def read_tensor(owner: Map | List, key: Any) -> Recipe:
    """The tensor under `key` of `owner`."""
    node = owner[key]
    if not isinstance(node, Map):
        return literal(_numbers(owner, key))
    if "file" in node:
        node.check_keys(["file"], ["file"])
        return _read_file(node)
    node.check_keys(["shape", *_KINDS, "file"], ["shape"])
    kinds = [kind for kind in _KINDS if kind in node]
    if len(kinds) != 1:
        raise node.error(f"a tensor with a shape needs exactly one of {', '.join(_KINDS)}")
    sizes, kind = node["shape"], kinds[0]
    if not isinstance(sizes, List) or not all(type(size) is int and size >= 0 for size in sizes):
        raise node.error("shape must be a list of whole numbers, none of them negative", "shape")
    shape = _checked(tuple(sizes), node, "shape")
    if kind in _OPTIONS:
        return Recipe(shape, kind, _options(node, kind))
    values = _numbers(node, kind)
    if kind == "values" and (values.size != math.prod(shape) or (values.ndim > 1 and values.shape != shape)):
        raise node.error(f"the shape {list(shape)} does not fit values of shape {list(values.shape)}", kind)
    if kind == "fill" and values.ndim:
        raise node.error("fill must be one number", kind)
    if kind == "choice" and (values.ndim != 1 or not values.size):
        raise node.error("choice must be a list of one or more numbers", kind)
    return Recipe(shape, kind, values)


def _checked(shape: Shape, owner: Node, key: Any) -> Shape:
    if len(shape) > MAX_AXES:
        raise owner.error(f"the tensor has {len(shape)} axes; Caffe's limit is {MAX_AXES}", key)
    if math.prod(size or 1 for size in shape) > MAX_VALUES:
        raise owner.error(f"the shape {list(shape)} is too large; the limit is {MAX_VALUES:,} values", key)
    return shape


def _numbers(owner: Map | List, key: Any) -> Array:
    """A number or a nested list, as a float32 array."""
    shape, first = [], owner[key]
    while isinstance(first, List):
        shape.append(len(first))
        first = first[0] if first else None
    _checked(tuple(shape), owner, key)
    flat: list[float] = []

    def collect(parent: Map | List, index: Any, depth: int) -> None:
        item = scalar(parent[index]) if isinstance(parent[index], str) else parent[index]
        if isinstance(item, List) != (depth < len(shape)) or (isinstance(item, List) and len(item) != shape[depth]):
            found = f"a list of {len(item)}" if isinstance(item, List) else "a single value"
            wanted = f"a list of {shape[depth]}" if depth < len(shape) else "a number"
            raise parent.error(f"the list is ragged: {found} stands where the first row has {wanted}", index)
        if isinstance(item, List):
            for i in range(len(item)):
                collect(item, i, depth + 1)
        elif type(item) not in (int, float):
            found = "a mapping" if isinstance(item, Map) else "nothing" if item is None else repr(item)[:60]
            raise parent.error(f"expected a number, found {found}", index)
        elif FLT_MAX * (1 + 2.0**-25) < abs(item) < math.inf:
            raise parent.error(f"{item:g} does not fit in a float32; write inf if you mean it", index)
        else:
            flat.append(item)

    collect(owner, key, 0)
    return np.array(flat, np.float32).reshape(shape)


def _options(node: Map, kind: str) -> Mapping[str, Any]:
    if node[kind] is None and kind != "labels":
        return {}
    given = node[kind]
    if not isinstance(given, Map):
        raise node.error(f"{kind} must be a mapping with any of {', '.join(_OPTIONS[kind])}", kind)
    given.check_keys(_OPTIONS[kind], ["classes"] if kind == "labels" else [])
    options = {key: given.typed(key, int | float, "a number") for key in given if given[key] is not None}
    o = _OPTIONS[kind] | options
    for wrong, cause in (
        (not all(abs(value) <= FLT_MAX for value in options.values()), f"{kind} needs finite numbers"),
        (o.get("std", 0) < 0, "std cannot be negative"),
        (o.get("min", 0) > o.get("max", 0), "min cannot exceed max"),
        (not 0 <= o.get("share", 0) <= 1, "share must lie between 0 and 1"),
        (
            type(o.get("classes", 1)) is not int or not 0 < o.get("classes", 1) <= 1 << 24,
            "classes must be a count",
        ),
        ("share" in options and "ignore" not in given, "share needs an ignore label"),
    ):
        if wrong:
            raise given.error(cause)
    return options


def _read_file(node: Map) -> Recipe:
    path: Path = node.path.parent / node.typed("file", str, "a path")
    try:
        values = open_npy(path)
    except InputError as error:
        raise node.error(str(error), "file") from None
    return Recipe(_checked(values.shape, node, "file"), "file", path)


def open_npy(path: Path) -> Array:
    """A user's file of real numbers, mapped and not yet read."""
    try:
        values: Array = np.lib.format.open_memmap(path, "r")
    except (OSError, ValueError, EOFError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path} as a .npy file of numbers: {cause}") from None
    if values.dtype.kind not in "biuf":
        raise InputError(f"{path} holds {values.dtype}, not real numbers")
    return values
