"""Runs the golden along a net, and looks for each top among a port's tensors.

The search is by value, because a converter keeps neither the names nor the number of Caffe's layers. Where a top
is matched, the golden carries on from the port's values. So rounding does not pile up along the net, a tie
broken the other way does not spread, and each comparison spans only the layers since the last match.

A top without a match is not yet a fault, since the port may have fused the layer. `blame` decides that.
"""

from __future__ import annotations

import copy
from collections import ChainMap
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from conformance.check.expect import Expectation
from conformance.errors import Undefined
from conformance.layers.tolerance import FLT_MIN, Tolerance, largest
from conformance.model.locate.choices import other_answers
from conformance.model.locate.drift import Drift, least_drift, with_unmeasured_drift
from conformance.model.locate.pairing import output_views
from conformance.model.locate.quantized import clipped_share, inherited_noise, measure_quantized, signal_to_noise
from conformance.model.locate.tops import NO_ANSWER, Computed, Patch, golden_tops, patched_tops, rescaled
from conformance.model.locate.trace import Trace, View, measure
from conformance.model.net import Net, Node, Top
from conformance.schema.blobs import Array

_QUANTIZED_CANDIDATES = 5  # A sample says little about a clipped tensor, so this many are compared in full.
_QUANTIZED_STEPS = 12  # Six operators of one layer, each with its result as integers and as real numbers.


@dataclass(frozen=True)
class Match:
    """A tensor of the port that holds a top's values within the tolerance."""

    view: View
    error: float
    allowed: float  # The error at which it would use up the tolerance.
    reused: bool  # Whether the tensor holds an earlier top too, as it does after a layer that changes nothing.
    snr: float | None = None  # In an int8 graph: the signal-to-noise ratio of this layer alone, in decibels.
    clipped: float | None = None  # And the share of the top's values that its range cuts off.


class Alignment:
    """The tops of a net on one input, each paired with the port's tensor for it if there is one.

    With `channels_last`, the port's outputs may be laid out so. `patches` take the golden's place in some layers.
    Raises `Undefined` if Caffe has no finite answer on these inputs. With patches it ends at that layer instead.
    """

    def __init__(
        self,
        net: Net,
        feeds: Mapping[str, Array],
        trace: Trace,
        channels_last: bool = False,
        patches: Mapping[Node, Patch] | None = None,
        earlier: Alignment | None = None,
    ) -> None:
        """`earlier` is the same with other patches. Its work is kept up to the first layer where they differ."""
        self.net, self.feeds, self.trace, self.channels_last = net, feeds, trace, channels_last
        self.patches, self._whole_net = patches or {}, net
        self.values = {top: feeds[top.name] for top in net.inputs}  # The port's where matched, else the golden's.
        self.peaks: dict[Top, float] = {}  # The largest magnitude in each top.
        self.matches: dict[Top, Match] = {}
        self.explained: dict[str, Top] = {}  # The port's tensors that hold an input or a top, with the first such.
        self.returned: dict[Top, str] = {}  # The port's output for each of the net's that it has right.
        self.changed: set[Node] = set()  # The layers whose patch makes a difference.
        self.ended_at: Node | None = None  # The layer that could not be computed from what the patches give.
        # The tops that another run on the same input has shown to be right, so that this one blames none of them.
        self.cleared: frozenset[Top] = earlier.cleared if earlier else frozenset()
        self._after: dict[Top, int] = {}  # The position of the last tensor that each top is known to follow from.
        self._products: dict[Top, int] = {}  # How many sums of products lie between the last matches and each top.
        self._bounds: dict[Top, Tolerance] = {}  # Each top's tolerance, with one number for all its values.
        self._drift = Drift(trace.precision)
        start = 0
        if earlier:
            start = self._take_over(earlier)
        else:
            self._match_inputs()
        for node, no_longer_read in zip(net.nodes[start:], net.last_uses()[start:]):
            try:
                self._align_layer(node)
            except Undefined:
                if not self.patches:
                    raise
                self._end_at(node)
                break
            for top in no_longer_read:
                self._drift.perturbed.pop(top, None)

    def with_patches(self, patches: Mapping[Node, Patch]) -> Alignment:
        """The alignment of the same run with other patches."""
        return Alignment(self._whole_net, self.feeds, self.trace, self.channels_last, patches, earlier=self)

    def taking(self, view: View, top: Top) -> Alignment:
        """A copy for an experiment that goes on from a tensor as a top, so that no noise before it is allowed for."""
        other = copy.copy(self)
        other.explained = {view.name: top, **self.explained}
        return other

    @property
    def wrong_outputs(self) -> list[Top]:
        return [top for top in self.net.outputs if top not in (self.matches if self.ended_at else self.returned)]

    def has_own_tensor(self, top: Top) -> bool:
        """Whether a top is matched with a tensor that holds no earlier top. Only that shows that its layer ran."""
        return top in self.matches and not self.matches[top].reused

    def compute(self, node: Node, changed: Mapping[Top, Array], patch: Patch | None = None) -> Computed:
        """A layer's tops with their tolerances, with other bottoms or another patch. Empty if there is no answer."""
        values, patch = ChainMap(dict(changed), self.values), patch or self.patches.get(node)
        try:
            if patch:
                patched = patched_tops(node, values, patch)
                return {top: (x, rescaled(self._bounds[top], self.peaks[top], x)) for top, x in patched.items()}
            tops = golden_tops(node, node.answer(values))
        except NO_ANSWER:
            return {}
        return {top: (value, self._with_drift(top, value, tolerance)) for top, (value, tolerance) in tops.items()}

    def replay(
        self, first: Sequence[Node], changed: Mapping[Top, Array], patches: Mapping[Node, Patch] | None = None
    ) -> Iterator[tuple[Top, Array, Tolerance]]:
        """Run some layers and those that follow again, with other values or patches, and yield their tops in turn."""
        changed = dict(changed)
        for node in self.net.downstream(first):
            computed = self.compute(node, changed, (patches or {}).get(node))
            if node.tops and not computed:
                return
            for top, (value, tolerance) in computed.items():
                changed[top] = value
                yield top, value, tolerance

    def tolerance(self, top: Top) -> Tolerance:
        """What the port's tensor for a top is held to."""
        _, tolerance = self.compute(self.net.maker(top), {})[top]
        return tolerance

    def views(self, top: Top, value: Array, tolerance: Tolerance) -> list[View]:
        """The port's tensors that may hold some value of a top, the nearest first."""
        views = self.trace.views(value, tolerance, self._after.get(top, 0))
        if not self.trace.quantized:
            return views
        unexplained = self.trace.in_order(self.only_unexplained(views))
        promising = {view.name for view in (*views[:_QUANTIZED_CANDIDATES], *unexplained[:2])}
        views = [replace(v, within=v.name in promising and self.measure(value, v, tolerance)[1] <= 1) for v in views]
        return sorted(views, key=lambda view: not (view.within and self.trace.quantized[view.name].step))

    def near(self, top: Top, without: Container[str] = ()) -> list[View]:
        """The port's tensors of the top's size, the nearest first."""
        value = self.values[top]
        return self.trace.views(value, self._with_drift(top, value, Tolerance()), self._after.get(top, 0), without)

    def unexplained(self, top: Top) -> list[View]:
        """The port's tensors of the top's size that hold no input and no top, the nearest first."""
        views = self.near(top, without=self.explained)
        return [view for view in views if not view.within] if top in self.matches else views

    def first_unexplained(self, top: Top, count: int) -> list[View]:
        """The first few of those that the port computes.

        An int8 graph gets more, from the top's bottoms on. It shows every step within a layer, and each one twice.
        """
        views = self.trace.in_order(self.unexplained(top))
        if not self.trace.quantized:
            return views[:count]
        after = self._after.get(top, 0)
        return [view for view in views if self.trace.positions[view.name] >= after][:_QUANTIZED_STEPS]

    def only_unexplained(self, views: Iterable[View]) -> list[View]:
        """Those of some views whose tensors hold no input and no top."""
        return [view for view in views if view.name not in self.explained]

    def offered(self, top: Top, value: Array | None = None) -> list[View]:
        """The port's outputs that could be this output of the net."""
        shape = (self.values[top] if value is None else value).shape
        return list(output_views(self.net, top, shape, self.trace, self.channels_last))

    def read(self, top: Top, view: View) -> Array:
        """A tensor of the port in the shape and layout of a top."""
        return self.trace.read(view, self.values[top].shape)

    def measure(self, value: Array, view: View, tolerance: Tolerance) -> tuple[float, float]:
        """A tensor's largest error against a value, and a share of what is allowed, which exceeds 1 if it differs."""
        if self.trace.tensors[view.name].size != value.size:  # As when a detector keeps other rows.
            return np.inf, np.inf
        actual, quantized = self.trace.read(view, value.shape), self.trace.quantized
        if view.name not in quantized:
            return measure(value, actual, tolerance)
        inherited = inherited_noise(quantized, view.name, self.explained)
        return measure_quantized(value, actual, tolerance, quantized[view.name], inherited)

    def find(self, value: Array, tolerance: Tolerance, views: Sequence[View]) -> Match | None:
        """The first of the views that holds the value."""
        for view in views:
            if not view.within:  # Its sample differs already, which saves comparing the whole.
                continue
            error, share = self.measure(value, view, tolerance)
            if share <= 1:
                allowed = error / share if share else float(np.max(tolerance.atol, initial=0))
                return Match(view, error, allowed, reused=view.name in self.explained)
        return None

    def _match_inputs(self) -> None:
        for top, value in list(self.values.items()):
            self.peaks[top] = largest(value)
            self._drift.allowed[top] = least_drift(0, self.trace.precision)
            self._match(top, value, self._with_drift(top, value, Tolerance(0, FLT_MIN)))

    def _take_over(self, earlier: Alignment) -> int:
        """Copy what is known of the layers before the first whose patch is new, and return its position."""
        start = len(earlier.net.nodes)
        for node in (*self.patches, *earlier.patches):
            if self.patches.get(node) is not earlier.patches.get(node):
                start = min(start, self.net.positions[node])
        kept = {*self.net.inputs, *(top for node in self.net.nodes[:start] for top in node.tops)}
        for name in ("values", "peaks", "matches", "returned", "_after", "_products", "_bounds"):
            setattr(self, name, {top: known for top, known in getattr(earlier, name).items() if top in kept})
        self._drift.allowed = {top: earlier._drift.allowed[top] for top in kept}
        self.explained = {name: top for name, top in earlier.explained.items() if top in kept}
        self.changed = {node for node in earlier.changed if self.net.positions[node] < start}
        return start

    def _end_at(self, node: Node) -> None:
        """Keep only the layers before one. Any tensor of the port may then hold the last tops."""
        nodes, self.ended_at = self.net.nodes[: self.net.positions[node]], node
        read = {bottom for each in nodes for bottom in each.bottoms}
        unread = [top for each in nodes for top in each.tops if top not in read]
        self.net = replace(self.net, nodes=nodes, outputs=tuple(unread))

    def _align_layer(self, node: Node) -> None:
        """Compute a layer's tops and look for each: first with the least tolerance, then allowing for drift."""
        expected = node.answer(self.values)
        self._note_what_precedes(node)
        if node in self.patches:
            tops = self._apply_patch(node, golden_tops(node, expected))
        else:
            tops = self._with_the_ports_choices(node, expected) or golden_tops(node, expected)

        second_run = None  # It costs as much as the first, so it waits until a top is missed.
        for top, (value, own_tolerance) in tops.items():
            self.values[top], self.peaks[top] = value, float(np.maximum(value.max(initial=0), -value.min(initial=0)))
            if not np.isfinite(self.peaks[top]):
                node.check_weights()
                raise Undefined(f"layer {node.name!r}: its values are not finite")
            # The smallest probabilities say the most about the scores, and an absolute bound would hide them.
            peak = 0 if node.definition.gives_probabilities else self.peaks[top]
            self._drift.allowed[top] = least_drift(peak, self.trace.precision)
            tolerance = self._with_drift(top, value, own_tolerance)
            if not (self._match_output(top, value, tolerance) and self._match(top, value, tolerance)):
                if second_run is None:
                    patch = self.patches[node] if node in self.changed else None
                    second_run = self._drift.run_again(node, self.net.positions[node], self.values, self.matches, patch)
                self._drift.measure(node, top, self.values, second_run)
                tolerance = self._with_drift(top, value, own_tolerance)
                self._match_output(top, value, tolerance)
                if not self._match(top, value, tolerance):
                    self._drift.pass_on(top, value, own_tolerance, second_run)
            self._bounds[top] = Tolerance(tolerance.rtol, float(np.max(tolerance.atol, initial=0)))

    def _note_what_precedes(self, node: Node) -> None:
        """For a layer's tops, note the last tensor that they follow from and the sums of products since then."""
        after = products = 0
        for bottom in node.bottoms:
            if bottom in self.matches:
                after = max(after, self.trace.positions[self.matches[bottom].view.name])
            else:
                after = max(after, self._after.get(bottom, 0))
                products = max(products, self._products.get(bottom, 0))
        for top in node.tops:
            self._after[top] = after
            self._products[top] = 0 if node in self.patches else products + node.definition.sums_products

    def _is_too_noisy(self, top: Top) -> bool:
        """An int8 graph has a tensor after each sum of products, and the noise of two of them could hide a fault."""
        return bool(self.trace.quantized) and self._products.get(top, 0) > 1

    def _apply_patch(self, node: Node, tops: Computed) -> Computed:
        """The layer's tops by its patch, or the golden's where that does not apply."""
        try:
            patched = patched_tops(node, self.values, self.patches[node])
        except NO_ANSWER:
            return tops
        for top, value in patched.items():
            own, tolerance = tops[top]
            if own.shape != value.shape or measure(own, value, tolerance)[1] > 1:
                self.changed.add(node)
                tops[top] = value, rescaled(tolerance, largest(own), value)
        return tops

    def _with_the_ports_choices(self, node: Node, expected: Expectation) -> Computed | None:
        """The tops with what rounding or chance decides taken from the port, if it then has the first of them."""
        if not node.tops:
            return None
        first = node.tops[0]
        for other in other_answers(expected, self.trace, self.explained, self._after[first]):
            tops = golden_tops(node, other)
            value, own_tolerance = tops[first]
            tolerance = with_unmeasured_drift(own_tolerance, value, self.trace.precision)
            if self.find(value, tolerance, self.views(first, value, tolerance)):
                return tops
        return None

    def _match(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Look for a tensor that holds the value, and carry on from it. Returns whether there is one."""
        if self._is_too_noisy(top):
            return False
        if self.trace.quantized:
            views = self.views(top, value, tolerance)
        else:
            views = self.trace.close_views(value, tolerance, self._after.get(top, 0))
        match = self.find(value, tolerance, views)
        if match is None:
            return False
        actual = self.trace.read(match.view, value.shape)
        if grid := self.trace.quantized.get(match.view.name):
            cuts_off_negatives = grid.low == 0 and value.min(initial=0) < -grid.step
            if cuts_off_negatives and self.net.fusible_readers(top):  # The range stands for a ReLU.
                return False
            match = replace(match, snr=signal_to_noise(value, actual), clipped=clipped_share(value, grid))
        self.matches[top], self.values[top] = match, actual
        for view in views:
            if view.within:
                self.explained.setdefault(view.name, top)
        if match.error and not self.trace.quantized:  # The golden's own values are a perturbed copy of the port's.
            self._drift.perturbed[top] = value
        return True

    def _match_output(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Look for an output of the net among the port's outputs. Returns False only if it is missing there."""
        if top not in self.net.outputs:
            return True
        if self._is_too_noisy(top):
            return False
        unused_first = sorted(self.offered(top), key=lambda view: view.name in self.returned.values())
        match = self.find(value, tolerance, unused_first)
        if match is None:
            return False
        self.returned[top] = match.view.name
        return True

    def _with_drift(self, top: Top, value: Array, own_tolerance: Tolerance) -> Tolerance:
        drift = self._drift.allowed[top]
        atol = drift.atol if value.shape == self.values[top].shape else np.max(drift.atol)
        return Tolerance(own_tolerance.rtol + drift.rtol, own_tolerance.atol + atol)
