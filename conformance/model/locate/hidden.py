"""Finds the faults that later tops do not show.

A top without a match is normally excused when a later top is matched: the port must have fused the layers.
But a saturated Softmax or a dead ReLU gives the same top for quite different bottoms, so the later match may
prove nothing. The functions here test that by experiment. They take a tensor of the port that may be its own,
wrong version of the top, and replay the golden from there. If the later top still comes out as the port has it,
the later layers have only hidden the difference.
"""

from dataclasses import replace
from itertools import islice

import numpy as np

from conformance.layers.tolerance import Tolerance
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.explain import MAX_FUSED, Culprit, Fit, top_with_scaled_blob
from conformance.model.locate.trace import NEAR, Layout, View, measure
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

_NEGLIGIBLE = 0.05  # As a share of a tolerance: the usual size of rounding errors.
_GLANCE = 4096  # So many values show whether a tensor is a multiple of a top.
_MAX_CANDIDATES = 3  # How many of the nearest tensors are tried as the port's version of a top.


def first_hidden_fault(alignment: Alignment, confirmed: set[Top]) -> Top | None:
    """The first top that the port has wrong, although a top that follows from it is matched.

    `confirmed` holds the tops that later matches seem to excuse.
    """
    readers = alignment.net.readers
    uses_another = _port_goes_its_own_way if alignment.trace.has_few_bits else _port_uses_another_version
    for node in alignment.net.nodes:
        for top in node.tops:
            if top in alignment.cleared:
                continue
            # A layer without weights that changes nothing, such as Dropout, needs no tensor of its own.
            if top in alignment.matches and alignment.matches[top].reused and not node.blobs:
                continue
            if any(_is_hidden_by_saturation(alignment, top, reader) for reader in readers[top]):
                return top
            seems_right = any(confirmed.intersection(reader.tops) for reader in readers[top])
            if seems_right and uses_another(alignment, top):
                return top
    return None


def scaled_blob_without_effect(alignment: Alignment) -> Culprit | None:
    """The first blob that the port holds only as a multiple, with no effect that shows on these inputs."""
    for node in alignment.net.nodes:
        top = node.tops[0]
        for index in node.definition.gradient_blobs:  # Not BatchNorm's sums, which a port rightly divides.
            for factor in alignment.trace.multiples(node.blobs[index]):
                if _scaling_goes_unnoticed(alignment, node, index, factor):
                    return Culprit((node,), top, fits=(Fit(node, index, factor),))
    return None


def falsely_matched_bottom(alignment: Alignment, node: Node) -> tuple[Top, View] | None:
    """A bottom that the port has replaced before the layer reads it, and the tensor that replaces it.

    If a port halves a tensor where Caffe has a Dropout, the tensor before the halving matches the Dropout's top,
    and the next layer seems to be the first wrong one. But that layer is right on what it is really given.
    A replacement that changes none of the layer's tops shows nothing, since any tensor would then do.
    """
    for bottom in node.bottoms:
        if bottom in alignment.net.inputs or bottom in alignment.cleared or bottom not in alignment.matches:
            continue
        for candidate in _candidates(alignment, bottom, np.inf):
            start = alignment.read(bottom, candidate)
            if port_continues_from(alignment, bottom, start, candidate) and _changes(alignment, node, bottom, start):
                return bottom, candidate
    return None


def _changes(alignment: Alignment, node: Node, bottom: Top, value: Array) -> bool:
    """Whether a layer gives other tops when one of its bottoms has this value."""
    before, after = alignment.compute(node, {}), alignment.compute(node, {bottom: value})
    return any(top not in before or not np.array_equal(before[top][0], after[top][0]) for top in after)


def _is_hidden_by_saturation(alignment: Alignment, top: Top, reader: Node) -> bool:
    """Whether the port gets a saturating layer's top right from a bottom that is not `top`.

    Such a layer can hide a fault of any size, so the tensors that feed it are tried however far they are from `top`.
    """
    if not reader.definition.saturates or top in alignment.matches or reader.tops[0] not in alignment.matches:
        return False
    result = alignment.matches[reader.tops[0]].view.name
    candidates = [view for view in alignment.near(top) if alignment.trace.follows(result, view.name)]
    for candidate in candidates[:_MAX_CANDIDATES]:
        replayed = alignment.replay([reader], {top: alignment.read(top, candidate)})
        for later, value, tolerance in islice(replayed, len(reader.tops)):
            if later in alignment.matches and _matches_as_well(alignment, later, value, tolerance):
                return True
    return False


def _port_uses_another_version(alignment: Alignment, top: Top) -> bool:
    """Whether the port computes the next matched top from a wrong tensor that is near `top`, or a multiple of it."""
    for candidate in _candidates(alignment, top, NEAR) or _multiples(alignment, top):
        later = _unaffected_later_top(alignment, top, alignment.read(top, candidate))
        if later and alignment.trace.follows(alignment.matches[later].view.name, candidate.name):
            return True
    return False


def _port_goes_its_own_way(alignment: Alignment, top: Top) -> bool:
    """The same for a port of few bits, whose rounding makes near versions, and whose drift can reach far.

    It has a wrong version of an unmatched top if the next layer makes of that a tensor which nothing else explains.
    """
    if top in alignment.matches:
        return False
    next_tensor = _next_own_tensor(alignment, top)
    for view in alignment.first_unexplained(top, _MAX_CANDIDATES):
        if next_tensor and alignment.trace.follows(view.name, next_tensor):  # It is a step within a later layer.
            continue
        if port_continues_from(alignment, top, alignment.read(top, view), view, to_unexplained=True):
            return True
    return False


def _next_own_tensor(alignment: Alignment, top: Top) -> str | None:
    """The port's tensor for the first top after this one that has a tensor of its own."""
    for node in alignment.net.downstream(alignment.net.readers[top]):
        for later in node.tops:
            if alignment.has_own_tensor(later):
                return alignment.matches[later].view.name
    return None


def _scaling_goes_unnoticed(alignment: Alignment, node: Node, index: int, factor: float) -> bool:
    """Whether the golden still matches the port when one of a layer's blobs is multiplied by a factor."""
    top = node.tops[0]
    scaled = top_with_scaled_blob(alignment, [node], index, factor, top)
    if scaled is None:
        return False
    value, tolerance = scaled
    if top in alignment.matches:
        return _matches_as_well(alignment, top, value, tolerance)
    return _unaffected_later_top(alignment, top, value) is not None


def port_continues_from(
    alignment: Alignment, top: Top, start: Array, candidate: View, to_unexplained: bool = False
) -> bool:
    """Whether the port computes from a tensor what one of the next layers would, if that tensor were `top`.

    `start` holds the tensor's values in Caffe's layout. With `to_unexplained`, the result must hold no top.
    """
    alignment, trace = alignment.taking(candidate, top), alignment.trace
    for later, value, tolerance in islice(alignment.replay(alignment.net.readers[top], {top: start}), MAX_FUSED):
        if np.array_equal(value.ravel(), start.ravel()):  # Any copy of the tensor would match, which shows nothing.
            continue
        views = [view for view in alignment.views(later, value, tolerance) if trace.follows(view.name, candidate.name)]
        if to_unexplained:
            views = alignment.only_unexplained(views)
        if alignment.find(value, tolerance, views):
            return True
    return False


def _candidates(alignment: Alignment, top: Top, max_distance: float) -> list[View]:
    """The tensors that may be the port's own, different version of a top, the nearest first."""
    views = [view for view in alignment.unexplained(top) if view.distance <= max_distance]
    if alignment.has_own_tensor(top):
        # What leads to the top's tensor or follows from it belongs to a layer that the port makes of many operators.
        own, follows = alignment.matches[top].view.name, alignment.trace.follows
        views = [view for view in views if not (follows(view.name, own) or follows(own, view.name))]
    return views[:_MAX_CANDIDATES]


def _multiples(alignment: Alignment, top: Top) -> list[View]:
    """At most one tensor that holds an unmatched top times a factor, which a later normalisation may take out again."""
    if top in alignment.matches:
        return []
    value = alignment.values[top].ravel()[:_GLANCE].astype(np.float64)
    if np.unique(value).size <= 4:  # Such a tensor could be a multiple by chance.
        return []
    for view in alignment.unexplained(top):
        theirs = alignment.trace.tensors[view.name].ravel()[:_GLANCE].astype(np.float64)
        scaled = value * (theirs @ value / (value @ value))
        if scaled.any() and np.abs(theirs - scaled).max() < 1e-4 * np.abs(scaled).max():
            return [replace(view, layout=Layout())]
    return []


def _unaffected_later_top(alignment: Alignment, top: Top, value: Array) -> Top | None:
    """The next top that has a tensor of its own, provided that it still matches when `top` has another value."""
    for later, result, tolerance in alignment.replay(alignment.net.readers[top], {top: value}):
        if alignment.has_own_tensor(later):
            return later if _matches_as_well(alignment, later, result, tolerance) else None
        if top in alignment.matches:  # The fault, if any, lies further on.
            return None
    return None


def _matches_as_well(alignment: Alignment, top: Top, value: Array, tolerance: Tolerance) -> bool:
    """Whether a value is about as close to the port's tensor for a matched top as the golden's own value was."""
    error, share = measure(value, alignment.values[top], tolerance)
    return share <= 1 and (error <= 2 * alignment.matches[top].error or share < _NEGLIGIBLE)
