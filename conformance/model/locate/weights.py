"""Finds a layer that the port computes rightly, but from weights or a bias that are not Caffe's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from conformance.model.locate.alignment import Alignment
from conformance.model.locate.drift import with_unmeasured_drift
from conformance.model.locate.explain import Culprit
from conformance.model.locate.hidden import port_continues_from
from conformance.model.locate.trace import View
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

_LEAST_VALUES = 12  # Fewer can be unlike Caffe's by chance.


def other_weights(alignment: Alignment, culprit: Culprit) -> tuple[Node, View, str] | None:
    """The first wrong layer, the port's version of its top and what its weights are, if they give that."""
    if not culprit.chain:
        return None
    top = culprit.chain[0]
    node, trace = alignment.net.maker(top), alignment.trace
    if not node.blobs or not node.definition.sums_products:
        return None
    for view in trace.in_order(alignment.unexplained(top))[:8]:
        for blobs in _possible_blobs(node, trace.constants_of(view.name)):
            words = _relation(alignment, node.blobs[0], blobs[0])
            if words and _gives(alignment, node, blobs, view):
                return node, view, words
        if words := _other_bias(alignment, node, view):
            return node, view, words
    return None


def _other_bias(alignment: Alignment, node: Node, view: View) -> str | None:
    """What is wrong with the bias, if a tensor is Caffe's product plus a constant of its own operator."""
    top = node.tops[0]
    may_be_folded = any(reader.blobs for reader in alignment.net.fusible_readers(top))
    for constant in alignment.trace.constants_of(view.name):
        if len(node.blobs) == 1 and _is_added(alignment, top, constant, view):
            words = "it adds a bias; Caffe's layer has none, since its bias_term is false"
        elif len(node.blobs) == 2 and _is_unrelated_bias(alignment, node, constant, view):
            words = "it has Caffe's weights, but a bias that bears no relation to Caffe's, as if that was never loaded"
        else:
            continue
        # The bias of a later layer may be folded into this one, unless the port goes on to compute that layer.
        if not may_be_folded or port_continues_from(alignment, top, alignment.read(top, view), view):
            return words
    return None


def _is_added(alignment: Alignment, top: Top, bias: Array, view: View) -> bool:
    """Whether a tensor holds a top plus a bias along one of its axes."""
    own = alignment.values[top]
    for axis in range(1, own.ndim):
        if own.shape[axis] == bias.size:
            value = own + bias.reshape(-1, *[1] * (own.ndim - axis - 1))
            tolerance = with_unmeasured_drift(alignment.tolerance(top), value, alignment.trace.precision)
            if alignment.measure(value, view, tolerance)[1] <= 1:
                return True
    return False


def _is_unrelated_bias(alignment: Alignment, node: Node, bias: Array, view: View) -> bool:
    """Whether a tensor is the layer's top with another bias, which has no value of Caffe's and is no multiple of it."""
    weights, own = node.blobs
    if bias.size != own.size or np.isin(bias, own).any() or _likeness(own.reshape(1, -1), bias.reshape(1, -1)) > 0.7:
        return False
    return _gives(alignment, node, (weights, bias.reshape(own.shape)), view)


def _possible_blobs(node: Node, constants: Sequence[Array]) -> Iterator[tuple[Array, ...]]:
    """The ways to take an operator's constants as the layer's blobs. A bias may be added by a later operator."""
    biases = []
    for blob in node.blobs[1:]:
        fitting = [each.reshape(blob.shape) for each in constants if each.size == blob.size]
        biases.append(fitting[-1] if fitting else np.zeros_like(blob))
    for constant in constants:
        for weights in (constant, constant.T) if constant.ndim == 2 else (constant,):
            if weights.shape == node.blobs[0].shape:
                yield np.ascontiguousarray(weights), *biases


def _gives(alignment: Alignment, node: Node, blobs: tuple[Array, ...], view: View) -> bool:
    expected = replace(node, blobs=blobs).answer(alignment.values)
    value, own = expected.tensor(("tops", 0)), expected.tolerance(("tops", 0))
    return alignment.measure(value, view, with_unmeasured_drift(own, value, alignment.trace.precision))[1] <= 1


def _relation(alignment: Alignment, own: Array, theirs: Array) -> str | None:
    """What the port's weights are. None if they may be Caffe's with later layers folded in."""
    if own.size < _LEAST_VALUES or np.array_equal(own, theirs):
        return None
    for node in alignment.net.nodes:
        if node.blobs and np.array_equal(node.blobs[0], theirs):
            return f"it uses the weights of the layer {node.name}"
    if _likeness(own, theirs) > 0.7:
        return None
    if np.array_equal(np.sort(own, axis=None), np.sort(theirs, axis=None)):
        return "its weights are Caffe's values in another order"
    return "it computes the layer rightly, but with weights that bear no relation to Caffe's: they were never loaded"


def _likeness(own: Array, theirs: Array) -> float:
    """Near 1 if each output's weights are a multiple of Caffe's, and near 0 if they are unrelated."""
    likenesses = []
    for axis in range(min(own.ndim, 2)):  # The outputs lie along one of the first two axes.
        one, other = (np.moveaxis(x, axis, 0).reshape(x.shape[axis], -1).astype(np.float64) for x in (own, theirs))
        if one.shape[1] >= 3:
            lengths = np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1)
            likenesses.append(float(np.abs((one * other).sum(1)).sum() / (lengths.sum() or 1)))
    return max(likenesses, default=1.0)
