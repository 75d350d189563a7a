"""The golden's backward pass along a net, and what else a forward pass means in training."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

import numpy as np

from conformance.backends.registry import golden
from conformance.layers.definition import Call, Outputs
from conformance.model.net import Net, Node, Top
from conformance.model.train.flow import Flow
from conformance.model.train.training_net import keys_of
from conformance.schema.blobs import Array

Diffs = dict[Hashable, Array]  # Of tops by their `Top`, and of blobs by their key and in their first layer's shape.
Answer = Callable[[Node, Call], Outputs]


def total_loss(weights: Mapping[Top, float], values: Mapping[Top, Array]) -> float:
    return sum(weight * float(values[top].sum(dtype=np.float64)) for top, weight in weights.items())


def uniform_diffs(weights: Mapping[Top, float], values: Mapping[Top, Array]) -> dict[Top, Array]:
    """The diffs that loss weights stand for."""
    return {top: np.full(values[top].shape, weight, np.float32) for top, weight in weights.items()}


def backward_call(node: Node, values: Mapping[Top, Array], diffs: Mapping[Hashable, Array]) -> Call:
    """A layer's call with the diffs of its tops, which are zero where none has arrived."""
    forward = node.call(values)
    call = replace(forward, top_diffs=[diffs[top] if top in diffs else np.zeros_like(values[top]) for top in node.tops])
    call.adopt(forward.definition)
    return call


def backward(
    net: Net,
    flow: Flow,
    values: Mapping[Top, Array],
    sources: Mapping[Top, Array],
    answer: Answer = lambda node, call: golden(call),
) -> Diffs:
    """The diffs that follow from those of `sources`. They add up where a top is read twice or a blob is shared."""
    diffs: Diffs = dict(sources.items())
    for node in reversed(net.nodes):
        bottoms, blobs = flow.bottoms.get(node.definition), flow.blobs.get(node.definition)
        if not (bottoms or blobs):
            continue
        outputs = answer(node, backward_call(node, values, diffs))
        for index in bottoms or ():
            add_to(diffs, node.bottoms[index], (outputs.bottom_diffs or ())[index])
        for index in blobs or ():
            add_to(diffs, keys_of(node)[index], (outputs.blob_diffs or ())[index])
    return diffs


def add_to(sums: Diffs, key: Hashable, term: Array | None) -> None:
    """The sum takes the shape of the new term, since layers may share a blob in different shapes."""
    if term is not None:
        sums[key] = np.asarray(sums[key].reshape(term.shape) + term) if key in sums else term


def updated_statistics(net: Net, values: Mapping[Top, Array], blobs: Mapping[Hashable, Array]) -> Diffs:
    """The new values of the blobs that a forward pass changes, such as BatchNorm's sums."""
    updated: Diffs = {}
    for node in net.nodes:
        if node.definition.updates_blobs:
            keys = keys_of(node)
            now = replace(node, blobs=tuple(updated.get(key, blobs[key]) for key in keys))
            updated |= zip(keys, golden(now.call(values)).blobs or ())
    return updated
