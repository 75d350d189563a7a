"""The inputs that a model is tried on."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from conformance.cases.tensors import Recipe
from conformance.errors import InputError, Undefined
from conformance.model.net import Net, Node, Top
from conformance.model.verify.inputs import Given, Inputs
from conformance.schema.blobs import Array

Answer = TypeVar("Answer")
Feeds = dict[str, dict[str, Array]]  # For each label, a value of every input.

# Large values show a dropped LRN or clip, and small ones a wrong bias.
_SEEDED: dict[str, tuple[str, dict[str, float]]] = {
    "unit": ("normal", {}),
    "pixels": ("uniform", {"max": 255}),
    "small": ("normal", {"std": 0.01}),
}


def make_feeds(net: Net, inputs: Inputs) -> Feeds:
    """Seeded inputs of several magnitudes, or the given values in turn with seeded ones for the other inputs.

    They are what the port gets.
    """
    given = inputs.given
    rounds = max(map(len, given.values()), default=0)
    kinds = {f"given-{i + 1}": _SEEDED["unit"] for i in range(rounds)} or _SEEDED
    classes, examples = _label_classes(net), _example_inputs(net)

    def value(top: Top, label: str, turn: int) -> Array:
        if top.name in given:
            return given[top.name][turn % len(given[top.name])]
        if top in examples:
            return examples[top]
        recipe = ("labels", {"classes": classes[top]}) if top in classes else kinds[label]
        return Recipe(inputs.port_shape(top.name, top.shape), *recipe).make(f"{label}/{top.name}")

    return {label: {top.name: value(top, label, turn) for top in net.inputs} for turn, label in enumerate(kinds)}


def example_bottoms(net: Net, node: Node) -> dict[Top, Array]:
    """The values that a layer's definition proposes for those of its bottoms on which random ones show nothing."""
    image = net.inputs[0].shape if net.inputs else ()
    proposed = {bottom: node.definition.example_bottom(index, image) for index, bottom in enumerate(node.bottoms)}
    return {bottom: np.asarray(values, np.float32) for bottom, values in proposed.items() if values is not None}


def _example_inputs(net: Net) -> dict[Top, Array]:
    """The same for the net's inputs, such as regions of interest."""
    readers = {node for top in net.inputs for node in net.readers[top]}
    return {top: values for node in net.nodes if node in readers for top, values in example_bottoms(net, node).items()}


def resized(inputs: Inputs, net: Net) -> Inputs:
    """The first of the given values, cut or repeated to fit the net at another size. The items of a batch differ."""
    given = {}
    for top in net.inputs:
        if top.name in inputs.given:
            values = inputs.given[top.name][0]
            for axis, size in enumerate(inputs.port_shape(top.name, top.shape)):
                values = values.take(range(size), axis, mode="wrap")
            given[top.name] = [
                np.stack([np.roll(item, index, -1) for index, item in enumerate(values)]) if values.ndim > 2 else values
            ]
    return replace(inputs, given=given)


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
