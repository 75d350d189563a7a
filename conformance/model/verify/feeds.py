"""The inputs that a model is tried on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from conformance.cases.tensors import MAX_VALUES, Recipe
from conformance.errors import InputError, Undefined
from conformance.model.net import Net, Top
from conformance.schema.blobs import Array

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


def each_usable(feeds: Feeds, action: Callable[[str, dict[str, Array]], Answer]) -> tuple[list[Answer], list[str]]:
    """The action's answer to each input, and a note on each to which Caffe has none. One at least must have one."""
    answers, skipped = [], []
    for label, values in feeds.items():
        try:
            answers.append(action(label, values))
        except Undefined as reason:
            skipped.append(f"Caffe has no answer to the input {label!r}: {reason}.")
    if not answers:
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


def input_shapes(shapes: Mapping[str, Sequence[int]], given: Given) -> dict[str, tuple[int, ...]]:
    """The shapes that the user has named or has given values of."""
    found = {name: tuple(shape) for name, shape in shapes.items()}
    for name, arrays in given.items():
        for array in arrays:
            if found.setdefault(name, array.shape) != array.shape:
                raise InputError(f"the input {name!r} is given as {list(found[name])} and as {list(array.shape)}")
    return found
