"""The inputs that a model is tried on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from conformance.cases.tensors import Recipe
from conformance.errors import InputError, Undefined
from conformance.layers.definition import Definition, Kind
from conformance.model.net import Net, Node, Top, WeightsNotFinite
from conformance.model.verify.inputs import Given, Inputs
from conformance.schema.blobs import Array, Shape

Answer = TypeVar("Answer")
Feeds = dict[str, dict[str, Array]]  # For each label, a value of every input.

# Large values show a dropped LRN or clip, and small ones a wrong bias.
_SEEDED: dict[str, tuple[str, dict[str, float]]] = {
    "unit": ("normal", {}),
    "pixels": ("uniform", {"max": 255}),
    "small": ("normal", {"std": 0.01}),
}
_IGNORED_SHARE = 0.2


def make_feeds(net: Net, inputs: Inputs) -> Feeds:
    """Seeded inputs of several magnitudes, or the given values in turn with seeded ones for the other inputs.

    They are what the port gets.
    """
    rounds = max(map(len, inputs.given.values()), default=0)
    kinds = {f"given-{i + 1}": "unit" for i in range(rounds)} or {kind: kind for kind in _SEEDED}
    return {label: one_feed(net, inputs, label, kind, turn) for turn, (label, kind) in enumerate(kinds.items())}


def first_feed(net: Net, inputs: Inputs) -> dict[str, Array]:
    """The first of `make_feeds`, without making the others."""
    return one_feed(net, inputs, "given-1" if inputs.given else "unit")


def one_feed(net: Net, inputs: Inputs, label: str, kind: str = "unit", turn: int = 0) -> dict[str, Array]:
    """A value of every input. `label` seeds them, `kind` is their magnitude, and `turn` chooses among given ones."""
    readers, examples = _label_readers(net), _example_inputs(net)

    def value(top: Top) -> Array:
        if given := inputs.given.get(top.name):
            return given[turn % len(given)]
        if top in examples:
            return examples[top]
        shape, seed = inputs.port_shape(top.name, top.shape), f"{label}/{top.name}"
        return _labels(readers[top], shape, seed) if top in readers else Recipe(shape, *_SEEDED[kind]).make(seed)

    return {top.name: value(top) for top in net.inputs}


def example_bottoms(net: Net, node: Node) -> dict[Top, Array]:
    """The values that a layer's definition proposes for those of its bottoms on which random ones show nothing."""
    image = net.inputs[0].shape if net.inputs else ()
    proposed = {bottom: node.definition.example_bottom(index, image) for index, bottom in enumerate(node.bottoms)}
    return {bottom: np.asarray(values, np.float32) for bottom, values in proposed.items() if values is not None}


def seeded_scores(net: Net, node: Node, values: Mapping[Top, Array]) -> Iterator[tuple[str, dict[Top, Array]]]:
    """Named sets of values for some bottoms of a detector, but never for the net's inputs.

    The first has many high scores. The others come from `scores.py` in the layer's folder, and are made to suit the
    other bottoms' `values`, so that each setting of the layer decides a row in one of them.
    """
    sets = {"seeded-scores": example_bottoms(net, node)}
    kind: Kind | None = type(node.definition)
    while kind and kind.fork:
        if module := kind.fork.part(kind.type_name(), "scores"):
            with np.errstate(all="ignore"):
                for name, bottoms in module.score_sets(node.definition, *(values[top] for top in node.bottoms)):
                    sets[name] = {node.bottoms[index]: scores for index, scores in bottoms.items()}
            break
        kind = kind.based_on
    for name, bottoms in sets.items():
        yield name, {top: scores for top, scores in bottoms.items() if top not in net.inputs}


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
            if values.ndim > 2:
                values = np.stack([np.roll(item, index, -1) for index, item in enumerate(values)])
            given[top.name] = [values]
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
    answers, skipped, bad_weights = [], [], None
    for label, values in feeds.items():
        try:
            answers.append(action(label, values))
        except Undefined as reason:
            skipped.append(f"Caffe has no answer to the input {label!r}: {reason}.")
            if isinstance(reason, WeightsNotFinite):
                bad_weights = reason
        if answers and first_only:
            break
    if answers or first_only:
        return answers, skipped
    if bad_weights:
        raise InputError(f"the weights cannot be used: {bad_weights}")
    raise InputError("\n".join([*skipped, "Give inputs that suit the net, with --input."]))


def _label_readers(net: Net) -> dict[Top, list[Definition]]:
    """For each blob that is read as labels, indices or flags, the layers that do so."""
    readers: dict[Top, list[Definition]] = {}
    for node in reversed(net.nodes):
        layer = node.definition
        for index in layer.label_bottoms:
            if index < len(node.bottoms):
                readers.setdefault(node.bottoms[index], []).append(layer)
        if layer.keeps_labels and (later := [reader for top in node.tops for reader in readers.get(top, ())]):
            for bottom in node.bottoms:
                readers.setdefault(bottom, []).extend(later)
    return readers


def _labels(readers: Sequence[Definition], shape: Shape, seed: str) -> Array:
    """Labels that all their readers accept. Where those have an ignore_label, some are ignored, but never all."""
    labels = Recipe(shape, "labels", {"classes": min(layer.label_limit() for layer in readers)}).make(seed)
    ignored = next((layer.ignore_label for layer in readers if layer.ignore_label is not None), None)
    if ignored is None or labels.size < 2:
        return labels
    if not all(ignored == layer.ignore_label or 0 <= ignored < layer.label_limit() for layer in readers):
        return labels
    is_ignored = Recipe(shape, "uniform", {}).make(f"{seed}/ignored") < _IGNORED_SHARE
    is_ignored.flat[0], is_ignored.flat[-1] = False, True
    return np.where(is_ignored, np.float32(ignored), labels)
