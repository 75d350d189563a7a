"""Runs the golden along a net, and looks for each top among a port's tensors.

Where it finds one, it carries on from the port's values. So rounding does not pile up along the net, a tie
broken the other way does not spread, and each comparison spans only the layers since the last match.
"""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from conformance.errors import Undefined
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN, Tolerance, largest
from conformance.model.locate.trace import Trace, View, measure
from conformance.model.net import Net, Node, Top
from conformance.schema.blobs import Array, Shape

_FLOOR = 32 * FLT_EPSILON  # Of a top's largest value: runtimes approximate sigmoid and the like to absolute bounds.
_NOISE = 1 / 16  # Of a layer's tolerance, which bounds the worst case and is many times the usual error.
_MARGIN = 6  # On what that noise does to a later top.
_CEILING = 2e-3  # Of a top's largest value: the most that earlier layers can add to its tolerance.


@dataclass(frozen=True)
class Match:
    view: View
    error: float
    allowed: float  # The error at which it would use up the tolerance.
    own: bool  # False if the tensor stands for an earlier top too, as it does after a layer that changes nothing.


class Alignment:
    """`outputs` lists for each of the net's outputs the port's tensors that may be it.

    Raises `Undefined` if Caffe has no finite answer on these inputs.
    """

    def __init__(
        self, net: Net, feeds: Mapping[str, Array], trace: Trace, outputs: Mapping[Top, Sequence[View]]
    ) -> None:
        self.net, self.trace = net, trace
        self.values = {top: feeds[top.name] for top in net.inputs}
        self.peaks: dict[Top, float] = {}
        self.matches: dict[Top, Match] = {}
        self.explained: set[str] = set()  # The port's tensors that hold an input or a top.
        self.returned: dict[Top, str] = {}  # The port's output for each of the net's that it has right.
        self._outputs = outputs
        self._slack: dict[Top, Tolerance] = {}  # For the rounding in earlier layers.
        self._twins: dict[Top, Array] = {}  # Other values that a faithful port might have as well.
        for top, value in self.values.items():
            self._settle(top, value, Tolerance(0, FLT_MIN))
        for node, spent in zip(net.nodes, net.last_uses()):
            self._step(node)
            for top in spent:
                self._twins.pop(top, None)

    @property
    def wrong_outputs(self) -> list[Top]:
        return [top for top in self.net.outputs if top not in self.returned]

    def compute(self, node: Node, changed: Mapping[Top, Array]) -> dict[Top, tuple[Array, Tolerance]]:
        """A layer's tops with their tolerances, if some bottoms had other values. Empty if Caffe has no answer."""
        try:
            tops = self._golden(node, ChainMap(dict(changed), self.values))
        except Undefined:
            return {}
        return {top: (value, self._widened(top, own)) for top, (value, own) in tops.items()}

    def near(self, top: Top) -> list[View]:
        """The port's tensors of the top's size, the nearest first."""
        return self.trace.views(self.values[top], self._slack[top])

    def unexplained(self, top: Top) -> list[View]:
        """Those of them that hold no input and no top."""
        return [view for view in self.near(top) if view.name not in self.explained]

    def offered(self, top: Top) -> list[View]:
        """The port's outputs that could be one of the net's."""
        return [view for view in self._outputs[top] if self.trace.tensors[view.name].size == self.values[top].size]

    def tolerance(self, top: Top) -> Tolerance:
        return self.compute(self.net.maker(top), {})[top][1]

    def find(self, value: Array, tolerance: Tolerance, views: Sequence[View]) -> Match | None:
        """The first of the views that holds the value."""
        for view in (view for view in views if view.within):
            error, share = measure(value, self.trace.read(view, value.shape), tolerance)
            if share <= 1:
                allowed = error / share if share else float(np.max(tolerance.atol, initial=0))
                return Match(view, error, allowed, view.name not in self.explained)
        return None

    def _golden(self, node: Node, values: Mapping[Top, Array]) -> dict[Top, tuple[Array, Tolerance]]:
        expected = node.answer(values)
        return {top: (expected.tensor(("tops", i)), expected.tolerance(("tops", i))) for i, top in enumerate(node.tops)}

    def _widened(self, top: Top, own: Tolerance) -> Tolerance:
        slack = self._slack[top]
        return Tolerance(own.rtol + slack.rtol, own.atol + slack.atol)

    def _step(self, node: Node) -> None:
        twins = None
        relative = node.definition.gives_probabilities  # Its smallest values say the most about its bottom.
        for top, (value, own) in self._golden(node, self.values).items():
            if not np.isfinite(value).all():
                raise Undefined(f"layer {node.name!r}: its values are not finite")
            self.values[top], self.peaks[top] = value, largest(value)
            self._slack[top] = Tolerance(0, 0.0 if relative else _FLOOR * self.peaks[top])
            if self._find_output(top, value, own) and self._settle(top, value, self._widened(top, own)):
                continue
            twins = self._twin_tops(node) if twins is None else twins
            twin = twins.get(top, value)
            if twins and relative:  # An error in a score is a relative error in a probability.
                scores = node.bottoms[0]
                self._slack[top] = Tolerance(min(float(_slack(self.values[scores], self._twins[scores]).max()), 0.5))
            elif twins and value.size and twin.shape == value.shape:
                peak = self.peaks[top]
                self._slack[top] = Tolerance(0, np.minimum(_slack(value, twin), _CEILING * peak) + _FLOOR * peak)
            self._find_output(top, value, own)
            if not self._settle(top, value, self._widened(top, own)):
                self._twins[top] = twin + _signs(twin.shape) * _noise(value, own)

    def _find_output(self, top: Top, value: Array, own: Tolerance) -> bool:
        """Whether the port returns the value, if it has to."""
        if top not in self._outputs:
            return True
        views = sorted(self.offered(top), key=lambda view: view.name in self.returned.values())
        if match := self.find(value, self._widened(top, own), views):
            self.returned[top] = match.view.name
        return match is not None

    def _settle(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Carry on from the port's tensor, if one holds the value."""
        views = self.trace.views(value, tolerance)
        match = self.find(value, tolerance, views)
        if match:
            self.matches[top], self.values[top] = match, self.trace.read(match.view, value.shape)
            self.explained.update(view.name for view in views if view.within)
            if match.error:
                self._twins[top] = value
        return match is not None

    def _twin_tops(self, node: Node) -> dict[Top, Array]:
        labels = node.definition.label_bottoms
        twins = {
            bottom: self._twins[bottom]
            for index, bottom in enumerate(node.bottoms)
            if bottom in self._twins and index not in labels
            if not (bottom in self.matches and node.definition.sums_products)
        }
        return node.run(ChainMap(twins, self.values)) if twins else {}


def _noise(value: Array, own: Tolerance) -> Array:
    return np.asarray((own.rtol * np.abs(value) + own.atol) * _NOISE, np.float32)


def _signs(shape: Shape) -> Array:
    return np.resize(_sign_table(), shape)


@cache
def _sign_table() -> Array:
    """Its length is a prime, so no axis is in step with it."""
    return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), 65521)


def _slack(value: Array, twin: Array) -> Array:
    """What to allow for the rounding that turned the value into its twin: channel by channel, as gains differ."""
    spread = np.nan_to_num(np.abs(twin - value))
    worst = spread.max(tuple(axis for axis in range(value.ndim) if axis != 1), keepdims=True)
    # The noise in a few values can be small by chance.
    return np.asarray(np.maximum(worst, spread.mean()) * _MARGIN * (1 + 8 / value.size))
