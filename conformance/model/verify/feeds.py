"""The inputs that a model is tried on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from conformance.cases.tensors import MAX_VALUES, Recipe
from conformance.errors import InputError, Undefined
from conformance.model.net import Net, Top
from conformance.model.read.model import Model
from conformance.schema.blobs import Array, Shape

Answer = TypeVar("Answer")
Given = Mapping[str, Sequence[Array]]  # The user's values of some inputs.
Feeds = dict[str, dict[str, Array]]  # For each label, a value of every input.

# Large values show a dropped LRN or clip, and small ones a wrong bias.
_SEEDED: dict[str, tuple[str, dict[str, float]]] = {
    "unit": ("normal", {}),
    "pixels": ("uniform", {"max": 255}),
    "small": ("normal", {"std": 0.01}),
}


def make_feeds(net: Net, given: Given) -> Feeds:
    """Seeded inputs of several magnitudes, or the given values in turn with seeded ones for the other inputs."""
    rounds = max(map(len, given.values()), default=0)
    kinds = {f"given-{i + 1}": _SEEDED["unit"] for i in range(rounds)} or _SEEDED
    classes = _label_classes(net)

    def value(top: Top, label: str, turn: int) -> Array:
        if top.name in given:
            return given[top.name][turn % len(given[top.name])]
        recipe = ("labels", {"classes": classes[top]}) if top in classes else kinds[label]
        return Recipe(top.shape, *recipe).make(f"{label}/{top.name}")

    return {label: {top.name: value(top, label, turn) for top in net.inputs} for turn, label in enumerate(kinds)}


def in_types(feeds: Feeds, given: Given, types: Mapping[str, np.dtype[Any]]) -> Feeds:
    """The feeds with only such values as a port's inputs of these types can hold, so that both get the same.

    Seeded values are rounded. Given ones that are not whole numbers within an integer type's range are bad input.
    """
    fitted: Feeds = {}
    for label, values in feeds.items():
        fitted[label] = dict(values)
        for name in types.keys() & values.keys():
            held = _held_in(values[name], types[name])
            if name in given and types[name].kind in "biu" and not np.array_equal(held, values[name]):
                raise InputError(f"the port takes {name!r} as {types[name]}, which cannot hold the values given for it")
            fitted[label][name] = held
    return fitted


def _held_in(values: Array, dtype: np.dtype[Any]) -> Array:
    if dtype.kind in "biu":
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        return np.asarray(np.clip(np.rint(values), float(low), float(high)), np.float32)
    return values.astype(dtype, copy=False).astype(np.float32, copy=False)


def each_usable(
    feeds: Feeds, action: Callable[[str, dict[str, Array]], Answer], first_only: bool = False
) -> tuple[list[Answer], list[str]]:
    """The action's answer to each input, and a note on each to which Caffe has none.

    With `first_only`, it stops at the first answer and may find none. Otherwise having none is bad input.
    """
    answers, skipped = [], []
    for label, values in feeds.items():
        try:
            answers.append(action(label, values))
        except Undefined as reason:
            skipped.append(f"Caffe has no answer to the input {label!r}: {reason}.")
        if answers and first_only:
            break
    if not answers and not first_only:
        raise InputError("\n".join([*skipped, "Give inputs that suit the net, with --input."]))
    return answers, skipped


def _label_classes(net: Net) -> dict[Top, int]:
    """For the blobs that are read as labels, indices or flags, how many whole numbers from 0 are valid."""
    classes: dict[Top, int] = {}
    for node in reversed(net.nodes):
        layer = node.definition
        for index in layer.label_bottoms:
            if index < len(node.bottoms):
                classes[node.bottoms[index]] = layer.label_limit()
        if layer.keeps_labels and (counts := [classes[top] for top in node.tops if top in classes]):
            classes |= dict.fromkeys(node.bottoms, min(counts))
    return classes


def as_input(values: Any, place: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf" or array.size > MAX_VALUES:
        raise InputError(f"{place}: an input must hold at most {MAX_VALUES:,} real numbers, not {array.dtype}")
    return np.array(array, np.float32, order="C")


def input_shapes(model: Model, shapes: Mapping[str, Sequence[int]], given: Given) -> dict[str, Shape]:
    """The shapes that the user has named or has given values of.

    Caffe would set many nets up for an image without its batch axis too, and compute something else from it.
    """
    model.check_inputs([*shapes, *given])
    found = {name: tuple(shape) for name, shape in shapes.items()}
    for name, arrays in given.items():
        for array in arrays:
            if found.setdefault(name, array.shape) != array.shape:
                raise InputError(f"the input {name!r} is given as {list(found[name])} and as {list(array.shape)}")
    for name, shape in found.items():
        declared = model.inputs[name]
        if declared is None or len(shape) != len(declared) - 1:
            continue
        only_drops_ones = shape[1:] == declared[1:-1] and declared[-1] == 1 and shape != declared[1:]
        if not only_drops_ones and (name not in shapes or shape == declared[1:]):
            sizes = f"{list(shape)}, and the net declares {list(declared)}"
            raise InputError(f"the input {name!r} is given as {sizes}; add the batch axis, as in {[1, *shape]}")
    return found
