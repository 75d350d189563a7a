"""Runs the golden along a net, and looks for each top among a port's tensors.

The search is by value, because a converter keeps neither the names nor the number of Caffe's layers. Where a top
is matched, the golden carries on from the port's values. So rounding does not pile up along the net, a tie
broken the other way does not spread, and each comparison spans only the layers since the last match.

A top without a match is not yet a fault, since the port may have fused the layer. `blame` decides that.
"""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from conformance.errors import Undefined
from conformance.layers.tolerance import FLT_MIN, Tolerance, largest
from conformance.model.locate.drift import least_drift, measured_drift, perturb, probability_drift
from conformance.model.locate.trace import Trace, View, measure
from conformance.model.net import Net, Node, Top
from conformance.schema.blobs import Array


@dataclass(frozen=True)
class Match:
    """A tensor of the port that holds a top's values within the tolerance."""

    view: View
    error: float
    allowed: float  # The error at which it would use up the tolerance.
    reused: bool  # Whether the tensor holds an earlier top too, as it does after a layer that changes nothing.


class Alignment:
    """The tops of a net on one input, each paired with the port's tensor for it if there is one.

    `outputs` lists for each of the net's outputs the port's tensors that may be it.
    Raises `Undefined` if Caffe has no finite answer on these inputs.
    """

    def __init__(
        self, net: Net, feeds: Mapping[str, Array], trace: Trace, outputs: Mapping[Top, Sequence[View]]
    ) -> None:
        self.net, self.trace = net, trace
        self.values = {top: feeds[top.name] for top in net.inputs}  # The port's where matched, else the golden's.
        self.peaks: dict[Top, float] = {}  # The largest magnitude in each top.
        self.matches: dict[Top, Match] = {}
        self.explained: set[str] = set()  # The port's tensors that hold an input or a top.
        self.returned: dict[Top, str] = {}  # The port's output for each of the net's that it has right.
        self._outputs = outputs
        self._drift: dict[Top, Tolerance] = {}  # Added to a layer's own tolerance for the rounding in earlier layers.
        self._perturbed: dict[Top, Array] = {}  # The values of the second run, from which the drift is measured.
        for top, value in self.values.items():
            self._match(top, value, Tolerance(0, FLT_MIN))
        for node, no_longer_read in zip(net.nodes, net.last_uses()):
            self._align_layer(node)
            for top in no_longer_read:
                self._perturbed.pop(top, None)

    @property
    def wrong_outputs(self) -> list[Top]:
        return [top for top in self.net.outputs if top not in self.returned]

    def has_own_tensor(self, top: Top) -> bool:
        """Whether a top is matched with a tensor that holds no earlier top. Only that shows that its layer ran."""
        return top in self.matches and not self.matches[top].reused

    def compute(self, node: Node, changed: Mapping[Top, Array]) -> dict[Top, tuple[Array, Tolerance]]:
        """A layer's tops with their tolerances, if some bottoms had other values. Empty if Caffe has no answer."""
        try:
            tops = _golden_tops(node, ChainMap(dict(changed), self.values))
        except Undefined:
            return {}
        return {top: (value, self._with_drift(top, tolerance)) for top, (value, tolerance) in tops.items()}

    def tolerance(self, top: Top) -> Tolerance:
        """What the port's tensor for a top is held to."""
        _, tolerance = self.compute(self.net.maker(top), {})[top]
        return tolerance

    def near(self, top: Top) -> list[View]:
        """The port's tensors of the top's size, the nearest first."""
        return self.trace.views(self.values[top], self._drift[top])

    def unexplained(self, top: Top) -> list[View]:
        """The port's tensors of the top's size that hold no input and no top, the nearest first."""
        return [view for view in self.near(top) if view.name not in self.explained]

    def offered(self, top: Top) -> list[View]:
        """The port's outputs that could be this output of the net."""
        return [view for view in self._outputs[top] if self.trace.tensors[view.name].size == self.values[top].size]

    def read(self, top: Top, view: View) -> Array:
        """A tensor of the port in the shape and layout of a top."""
        return self.trace.read(view, self.values[top].shape)

    def find(self, value: Array, tolerance: Tolerance, views: Sequence[View]) -> Match | None:
        """The first of the views that holds the value."""
        for view in views:
            if not view.within:  # Its sample differs already, which saves comparing the whole.
                continue
            error, share = measure(value, self.trace.read(view, value.shape), tolerance)
            if share <= 1:
                allowed = error / share if share else float(np.max(tolerance.atol, initial=0))
                return Match(view, error, allowed, reused=view.name in self.explained)
        return None

    def _align_layer(self, node: Node) -> None:
        """Compute a layer's tops and look for each: first with the least tolerance, then allowing for drift."""
        perturbed_tops = None  # The second run costs as much as the first, so it waits until a top is missed.
        for top, (value, own_tolerance) in _golden_tops(node, self.values).items():
            if not np.isfinite(value).all():
                raise Undefined(f"layer {node.name!r}: its values are not finite")
            self.values[top], self.peaks[top] = value, largest(value)

            if node.definition.gives_probabilities:
                # The smallest probabilities say the most about the scores, and an absolute bound would hide them.
                self._drift[top] = Tolerance(0, 0.0)
            else:
                self._drift[top] = least_drift(self.peaks[top])
            tolerance = self._with_drift(top, own_tolerance)
            if self._match_output(top, value, tolerance) and self._match(top, value, tolerance):
                continue

            if perturbed_tops is None:
                perturbed_tops = self._run_perturbed(node)
            if top in perturbed_tops:
                self._measure_drift(node, top, perturbed_tops[top])
            tolerance = self._with_drift(top, own_tolerance)
            self._match_output(top, value, tolerance)
            if not self._match(top, value, tolerance):
                # If the port has fused this layer, the layer's rounding reaches the next top.
                self._perturbed[top] = perturb(perturbed_tops.get(top, value), value, own_tolerance)

    def _match(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Look for a tensor that holds the value, and carry on from it. Returns whether there is one."""
        views = self.trace.views(value, tolerance)
        match = self.find(value, tolerance, views)
        if match is None:
            return False
        self.matches[top] = match
        self.values[top] = self.trace.read(match.view, value.shape)
        self.explained.update(view.name for view in views if view.within)
        if match.error:  # The golden's own values differ from the port's by rounding, so they are a perturbed copy.
            self._perturbed[top] = value
        return True

    def _match_output(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Look for an output of the net among the port's outputs. Returns False only if it is missing there."""
        if top not in self._outputs:
            return True
        unused_first = sorted(self.offered(top), key=lambda view: view.name in self.returned.values())
        match = self.find(value, tolerance, unused_first)
        if match is None:
            return False
        self.returned[top] = match.view.name
        return True

    def _run_perturbed(self, node: Node) -> dict[Top, Array]:
        """A layer's tops from its perturbed bottoms. Empty if it has none that matter."""
        layer = node.definition
        bottoms = {}
        for index, bottom in enumerate(node.bottoms):
            if bottom not in self._perturbed or index in layer.label_bottoms:
                continue
            if bottom in self.matches and layer.sums_products:  # Its own rounding dwarfs that of a matched bottom.
                continue
            bottoms[bottom] = self._perturbed[bottom]
        if not bottoms:
            return {}
        return node.run(ChainMap(bottoms, self.values))

    def _measure_drift(self, node: Node, top: Top, perturbed: Array) -> None:
        value = self.values[top]
        if node.definition.gives_probabilities:
            scores = node.bottoms[0]
            self._drift[top] = probability_drift(self.values[scores], self._perturbed[scores])
        elif value.size and perturbed.shape == value.shape:  # A Filter may keep other rows in the second run.
            self._drift[top] = measured_drift(value, perturbed, self.peaks[top])

    def _with_drift(self, top: Top, own_tolerance: Tolerance) -> Tolerance:
        drift = self._drift[top]
        return Tolerance(own_tolerance.rtol + drift.rtol, own_tolerance.atol + drift.atol)


def _golden_tops(node: Node, values: Mapping[Top, Array]) -> dict[Top, tuple[Array, Tolerance]]:
    """A layer's tops, each with the tolerance that the layer has by itself."""
    expected = node.answer(values)
    return {top: (expected.tensor(("tops", i)), expected.tolerance(("tops", i))) for i, top in enumerate(node.tops)}
