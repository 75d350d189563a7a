"""Tries the known mistakes in the layers that may be guilty, and keeps one that gives the port's own values."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from conformance.check.diagnose.suspect import Suspect
from conformance.errors import Rejected, Undefined, Unsupported
from conformance.layers.definition import Outputs
from conformance.layers.mistake import Mistake
from conformance.layers.tolerance import Tolerance
from conformance.model.locate.alignment import Alignment, Match
from conformance.model.locate.explain import MAX_FUSED, Culprit, Version, earliest_versions, output_versions
from conformance.model.locate.fitting import least_squares, rounded
from conformance.model.locate.hidden import port_continues_from
from conformance.model.locate.suspects import (
    EXTRA_RELU,
    LEFT_OUT_WITH_BLOBS,
    is_opaque,
    mistakes_to_try,
    suspect_layers,
)
from conformance.model.locate.tops import Patch
from conformance.model.locate.trace import measure
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

_CLEARLY = 8  # A cause must come this many times closer to the port's values than Caffe's own answer does.
_CLEARLY_IN_FEW_BITS = 2.5
_LEAST_BUDGET = 30_000_000  # In values computed. The search may also compute twice as many as the net has.


@dataclass(frozen=True)
class Cause:
    """With a mistake in `nodes`, the golden gives `top` as the port has it."""

    nodes: tuple[Node, ...]
    mistake: Mistake
    number: float | None
    top: Top
    match: Match

    @property
    def words(self) -> str:
        return Suspect(self.mistake, self.number).words

    def patch(self) -> Patch:
        return _patch_of(self.mistake, self.number)


def _patch_of(mistake: Mistake, number: float | None) -> Patch:
    suspect = Suspect(mistake, number)
    return lambda call: suspect.compute(call).tops


def find_causes(alignment: Alignment, culprit: Culprit) -> list[Cause]:
    """The best cause, followed by any others that fit as well. It is empty if no mistake fits."""
    search, found = _CauseSearch(alignment), list[Cause]()
    for node in suspect_layers(alignment, culprit):
        for mistake in mistakes_to_try(node.call(alignment.values)):
            if search.budget < 0:
                break
            if not (mistake.is_bare_factor and (culprit.fits or is_opaque(alignment))):
                found += search.causes(node, mistake)
    if not found:
        return []

    def relative_error(cause: Cause) -> float:
        return cause.match.error / (alignment.peaks[cause.top] or 1)

    least = min(map(relative_error, found))
    found = sorted((cause for cause in found if relative_error(cause) <= 4 * least + 1e-6), key=_vagueness)
    if culprit.fits and found[0].number is not None:  # One number in a blob is as simple as one in a formula.
        return []
    best, others = found[0], [cause for cause in found[1:] if not cause.mistake.is_bare_factor]
    return [best, *(cause for cause in others if not _is_the_same(alignment, best, cause))]


def _vagueness(cause: Cause) -> tuple[bool, bool, bool, int]:
    """Sorts the causes that fit equally well, with those first that could least easily fit by chance."""
    return cause.mistake.is_bare_factor, cause.mistake is EXTRA_RELU, cause.number is not None, len(cause.nodes)


def _is_the_same(alignment: Alignment, one: Cause, other: Cause) -> bool:
    """Whether two mistakes agree on random bottoms too, so that they are one fault in other words."""
    node, random = one.nodes[0], np.random.default_rng(0)
    if other.nodes[0] is not node:
        return other.mistake is EXTRA_RELU
    bottoms = {}
    for top in node.bottoms:
        values = alignment.values[top]
        bottoms[top] = random.permuted(values.ravel()).reshape(values.shape)
    first, second = (alignment.compute(node, bottoms, cause.patch()).get(node.tops[0]) for cause in (one, other))
    if first is None or second is None:
        return True
    return first[0].shape == second[0].shape and measure(first[0], second[0], first[1])[1] <= 2


class _CauseSearch:
    """The experiments on one alignment. `budget` counts down the values that they may still compute."""

    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.net = alignment, alignment.net
        self.budget = max(_LEAST_BUDGET, 2 * sum(values.size for values in alignment.values.values()))

    def causes(self, node: Node, mistake: Mistake) -> Iterator[Cause]:
        """At most one: the mistake in this layer, with a number for it if it has one."""
        groups: list[tuple[Node, ...]] = [(node,)]
        if node.definition.reads_only_shapes:  # A port makes all such constants with the same code.
            groups.insert(0, tuple(each for each in self.net.nodes if each.type == node.type))
        readers = self.net.readers[node.tops[0]]
        if mistake is LEFT_OUT_WITH_BLOBS and len(readers) == 1 and readers[0].blobs:  # BatchNorm and Scale are one.
            groups.append((node, readers[0]))
        for nodes in groups:
            for number in self._numbers(nodes, mistake) if mistake.fit else [None]:
                if cause := self._try(nodes, mistake, number):
                    yield self._without_idle_digits(cause)
                    return

    def _replay(self, nodes: Sequence[Node], patch: Patch) -> Iterator[tuple[Top, Array, Tolerance]]:
        for top, value, tolerance in self.alignment.replay(nodes, {}, dict.fromkeys(nodes, patch)):
            self.budget -= value.size + 2000
            yield top, value, tolerance

    def _try(self, nodes: tuple[Node, ...], mistake: Mistake, number: float | None) -> Cause | None:
        """Follow the mistake down the net until the port has a tensor for what comes of it, or should have had."""
        alignment = self.alignment
        for top, value, tolerance in self._replay(nodes, _patch_of(mistake, number)):
            if self.net.maker(top) in nodes[:-1]:
                continue
            own = alignment.values[top]
            if value.shape == own.shape and np.array_equal(value, own):
                return None
            is_output = top in self.net.outputs
            views = alignment.offered(top, value) if is_output else alignment.views(top, value, tolerance)
            new = views if is_output else alignment.only_unexplained(views)
            match = alignment.find(value, tolerance, new)
            if match and self._is_telling(top, value, tolerance, match):
                if mistake.is_bare_factor and top not in nodes[0].tops:
                    return None
                return Cause(nodes, mistake, number, top, match)
            if not match and self._is_refuted(top, value, tolerance):
                return None
            is_passed_on = any(view.within and view.name in alignment.explained for view in views)
            is_fused = bool(self.net.fusible_readers(top))
            is_constant = nodes[0].definition.reads_only_shapes
            if new and not (is_passed_on or is_fused or is_constant or is_opaque(alignment)):
                return None
        return None

    def _is_refuted(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Whether the port has computed Caffe's own values for a top that a mistake would have changed.

        A later top can then agree with the mistake only because a later layer is wrong. A convolution that drops its
        last row gives the same average as a right convolution before a pooling that misses that row.
        """
        if not self.alignment.has_own_tensor(top):
            return False
        return self.alignment.measure(value, self.alignment.matches[top].view, tolerance)[1] > 1

    def _is_telling(self, top: Top, value: Array, tolerance: Tolerance, match: Match) -> bool:
        """Whether a match speaks for a mistake: Caffe's answer is much further off, and the port goes on from it.

        A layer's product before its bias is added looks just like a layer without a bias.
        """
        alignment, own, trace = self.alignment, self.alignment.values[top], self.alignment.trace
        if own.shape == value.shape:
            clearly = _CLEARLY_IN_FEW_BITS if trace.has_few_bits else _CLEARLY
            if not alignment.measure(own, match.view, tolerance)[0] > clearly * match.error:
                return False
        if top in self.net.outputs or port_continues_from(alignment, top, value, match.view):
            return True
        if top in alignment.matches:  # The port has the right values too, and nothing shows that it uses these.
            return False
        views = alignment.only_unexplained(alignment.views(top, value, tolerance))
        later = trace.in_order(view for view in views if trace.follows(view.name, match.view.name))
        return not any(port_continues_from(alignment, top, trace.read(view, value.shape), view) for view in later[:3])

    def _numbers(self, nodes: tuple[Node, ...], mistake: Mistake) -> Iterator[float]:
        """What the mistake itself proposes, and then what least squares makes of that for each likely tensor."""
        assert mistake.fit
        alignment, call = self.alignment, nodes[0].call(self.alignment.values)
        proposals: list[float] = []
        own_top = nodes[0].tops[0]
        versions = self._versions(nodes[-1])
        answers = [alignment.read(top, view) for top, view in versions if top is own_top]
        for first_top in (*answers, alignment.values[own_top]):
            theirs = Outputs([first_top, *(alignment.values[top] for top in nodes[0].tops[1:])])
            with suppress(Unsupported, Rejected, Undefined, ValueError, IndexError, TypeError):
                proposals += filter(math.isfinite, map(float, mistake.fit(call, theirs)))
        yield from islice(dict.fromkeys(proposals), 8)
        if mistake.is_bare_factor:
            return
        for top, view in versions:

            def compute(numbers: Sequence[float], top: Top = top) -> Array | None:
                with suppress(ValueError, TypeError, OverflowError):  # The mistake may need a whole number.
                    replayed = self._replay(nodes, _patch_of(mistake, numbers[0]))
                    return next((value for each, value, _ in replayed if each is top), None)
                return None

            start = proposals[-1] if proposals else 1e-3
            (number,) = least_squares(compute, [start], alignment.read(top, view))
            if number != start:
                yield number

    def _versions(self, node: Node) -> list[Version]:
        """For a layer's top and the next few, the tensors that are most likely the port's versions of them."""
        alignment = self.alignment
        if is_opaque(alignment) or node.definition.reads_only_shapes:
            return output_versions(alignment)
        tops = [node.tops[0]]
        while len(tops) < MAX_FUSED and (readers := self.net.fusible_readers(tops[-1])):
            tops.append(readers[0].tops[0])
        versions = {(top, view.name): view for top, view in earliest_versions(alignment, tops)}
        versions |= {(top, view.name): view for top in tops for view in alignment.unexplained(top)[:1]}
        return [(top, view) for (top, _), view in versions.items()]

    def _without_idle_digits(self, cause: Cause) -> Cause:
        if cause.number is None:
            return cause
        tried: dict[float, Cause | None] = {}

        def still_fits(numbers: Sequence[float]) -> bool:
            found = tried[numbers[0]] = self._try(cause.nodes, cause.mistake, numbers[0])
            slack = 3 * cause.match.error + 3e-7 * self.alignment.peaks[cause.top]
            return found is not None and found.top is cause.top and found.match.error <= slack

        return tried.get(rounded([cause.number], still_fits)[0]) or cause
