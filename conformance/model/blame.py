"""Decides from a walk whether a port is wrong, and at which layer first.

A top that the port lacks is no fault if a later top that follows from it is found: the layer was fused.
That defence fails when the port has a version of its own of the top, and the later top follows from that
version just as well. The later layers then only hide the difference, as a saturated Softmax does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from conformance.backend import Array
from conformance.model.net import Node, Top
from conformance.model.trace import View, measure
from conformance.model.walk import Walk
from conformance.tolerance import Tolerance

_NEAR = 0.25  # A tensor further from a top than this share of its size is taken for something else.
_NEGLIGIBLE = 0.05  # Of a tolerance: the usual size of rounding errors.
_RIVALS = 3  # How many of the nearest tensors are tried as the port's version of a top.
_REACH = 5  # In layers: the longest group that a converter is expected to fuse.
_SATURATING = ("Accuracy", "ArgMax", "Sigmoid", "Softmax", "SoftmaxWithLoss", "TanH", "Threshold")
_FUSIBLE = ("BatchNorm", "Bias", "Dropout", "PReLU", "Power", "ReLU", "Scale")


@dataclass(frozen=True)
class Fit:
    """The port's tensor is what the golden gives with one blob multiplied by a factor."""

    node: Node
    blob: int
    factor: float


@dataclass(frozen=True)
class Finding:
    """`group` holds the first layers that go wrong, which the port computes as one, and ends in `top`."""

    group: tuple[Node, ...]
    top: Top
    view: View | None  # The port's version of the top.
    tolerance: Tolerance
    fits: tuple[Fit, ...]
    wrong: frozenset[Top]  # All tops that are neither found nor vouched for by a later one.

    @property
    def guilty(self) -> Node:
        return self.fits[0].node if self.fits else self.group[0]


def blame(walk: Walk) -> Finding | None:
    return _Inquiry(walk).finding()


class _Inquiry:
    def __init__(self, walk: Walk) -> None:
        self.walk, self.nodes, self.follows = walk, walk.net.nodes, walk.trace.follows
        self.maker = {top: node for node in self.nodes for top in node.tops}
        self.readers: dict[Top, list[Node]] = defaultdict(list)
        for node in self.nodes:
            for bottom in dict.fromkeys(node.bottoms):
                self.readers[bottom].append(node)
        self.found = {top for top, match in walk.matches.items() if match.own}
        self.vouched = self._vouched(set())

    def finding(self) -> Finding | None:
        faults = {*self.walk.wrong_outputs, *islice(filter(self._is_hidden_fault, self.maker), 1)}
        if not faults:
            return next(self._scaled_weights(), None)
        wrong = self._spread(faults)
        first = next(top for top in self.maker if top in wrong)
        if replaced := next(self._replaced_bottom(self.maker[first]), None):
            (top, view), group = replaced, [self.maker[replaced[0]]]
        else:
            group, top, view = self._fused(first, wrong)
        tolerance = self.walk.compute(group[-1], {})[top][1]
        fits = tuple(self._fits(group, top, view)) if view else ()
        return Finding(tuple(group), top, view, tolerance, fits, frozenset(wrong))

    def _spread(self, faults: set[Top]) -> set[Top]:
        """The faults, and the tops before and after them that are not found and that nothing vouches for."""
        vouched, suspect = self._vouched(faults), set(faults)
        for node in reversed(self.nodes):
            if suspect.intersection(node.tops):
                suspect.update(set(node.bottoms) - vouched)
        wrong = faults | (suspect - self.walk.matches.keys())
        for node in self.nodes:
            if wrong.intersection(node.bottoms):
                wrong.update(set(node.tops) - self.walk.matches.keys())
        return wrong & self.maker.keys()

    def _vouched(self, faults: set[Top]) -> set[Top]:
        """The tops that are found, or that lead to one that is."""
        vouched = self.found - faults
        for node in reversed(self.nodes):
            if vouched.intersection(node.tops):
                vouched.update(set(node.bottoms) - faults)
        return vouched

    def _rivals(self, top: Top, distance: float) -> list[View]:
        """Tensors that stand for no top, and may be the port's own version of this one."""
        views = [v for v in self.walk.near(top) if v.distance <= distance and v.name not in self.walk.explained]
        if top in self.found:  # What leads to its tensor or follows from it belongs to a layer made of many steps.
            name = self.walk.matches[top].view.name
            views = [view for view in views if not (self.follows(view.name, name) or self.follows(name, view.name))]
        return views[:_RIVALS]

    def _replay(self, top: Top, rival: View, nodes: Sequence[Node]) -> Iterator[tuple[Top, Array, Tolerance]]:
        """The later tops, if a top had a rival's values."""
        changed = {top: self.walk.trace.read(rival, self.walk.values[top].shape)}
        for node in nodes:
            if changed.keys() & node.bottoms:
                for later, (value, tolerance) in self.walk.compute(node, changed).items():
                    changed[later] = value
                    yield later, value, tolerance

    def _is_hidden_fault(self, top: Top) -> bool:
        """Whether the port has a top wrong, although a top that follows from it is found."""
        matches, readers = self.walk.matches, self.readers[top]
        if top in matches and top not in self.found and not self.maker[top].blobs:
            return False
        for reader in readers:  # These can hide a fault of any size.
            if reader.type in _SATURATING and top not in matches and (end := matches.get(reader.tops[0])):
                feeding = [view for view in self.walk.near(top) if self.follows(end.view.name, view.name)]
                replays = (each for view in feeding[:_RIVALS] for each in self._replay(top, view, [reader]))
                if any(self._agrees(*each) for each in replays if each[0] in matches):
                    return True
        if not any(later in self.vouched for reader in readers for later in reader.tops):
            return False
        return any(self._hides(top, rival) for rival in self._rivals(top, _NEAR))

    def _hides(self, top: Top, rival: View) -> bool:
        """Whether the next top that is found follows from the rival."""
        for later, value, tolerance in self._replay(top, rival, self.nodes):
            if later in self.found:
                name = self.walk.matches[later].view.name
                return self.follows(name, rival.name) and self._agrees(later, value, tolerance)
            if top in self.walk.matches:  # The fault, if any, lies further on.
                break
        return False

    def _agrees(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Whether a value explains the port's tensor for a top as well as the golden's own did."""
        error, share = measure(value, self.walk.values[top], tolerance)
        return share <= 1 and (error <= 2 * self.walk.matches[top].error or share < _NEGLIGIBLE)

    def _scaled_weights(self) -> Iterator[Finding]:
        """A blob that the port holds only as a multiple, with an effect too small to see on these inputs."""
        for node in (node for node in self.nodes if node.tops[0] in self.found):
            for index, blob in enumerate(node.blobs):
                for factor in self.walk.trace.multiples(blob):
                    top = node.tops[0]
                    if (tried := self._scaled([node], index, factor, top)) and self._agrees(top, *tried):
                        yield Finding((node,), top, None, tried[1], (Fit(node, index, factor),), frozenset())

    def _replaced_bottom(self, node: Node) -> Iterator[tuple[Top, View]]:
        """A bottom that was matched with a lookalike, if the layer is right on what the port really gives it."""
        for bottom in (bottom for bottom in node.bottoms if bottom in self.maker and bottom in self.walk.matches):
            for rival in self._rivals(bottom, np.inf):
                for _, value, tolerance in islice(self._replay(bottom, rival, self.nodes), _REACH):
                    views = [v for v in self.walk.trace.views(value, tolerance) if self.follows(v.name, rival.name)]
                    copy = np.array_equal(value.ravel(), self.walk.trace.read(rival, bottom.shape).ravel())
                    if not copy and self.walk.find(value, tolerance, views):
                        yield bottom, rival

    def _fused(self, first: Top, wrong: set[Top]) -> tuple[list[Node], Top, View | None]:
        """The layers from the first wrong top to the first of which the port has a version, and that version."""
        tops = [first]
        while len(readers := self.readers[tops[-1]]) == 1 and len(tops) < _REACH:
            if readers[0].type not in _FUSIBLE or readers[0].tops[0] not in wrong:
                break
            tops.append(readers[0].tops[0])
        outputs = self.walk.trace.outputs
        nearest = [
            next((v for v in self.walk.near(top) if v.name not in self.walk.explained or v.name in outputs), None)
            for top in tops
        ]
        for index, view in enumerate(nearest):
            if view and _NEAR >= view.distance and not view.within:
                others = [other.distance for other in nearest[index + 1 :] if other and other.name == view.name]
                if view.distance < min(others, default=np.inf):
                    return [self.maker[top] for top in tops[: index + 1]], tops[index], view
        return [self.maker[first]], first, None

    def _fits(self, group: Sequence[Node], top: Top, view: View) -> Iterator[Fit]:
        actual = self.walk.trace.read(view, self.walk.values[top].shape)
        for start, node in enumerate(group):
            for index in range(len(node.blobs)):
                if factor := self._factor(group[start:], index, top, actual):
                    yield Fit(node, index, factor)

    def _scaled(self, group: Sequence[Node], index: int, factor: float, top: Top) -> tuple[Array, Tolerance] | None:
        """The top of a group whose first layer has one blob multiplied by a factor."""
        blobs = [blob * np.float32(factor) if i == index else blob for i, blob in enumerate(group[0].blobs)]
        tops: dict[Top, tuple[Array, Tolerance]] = {}
        for node in (replace(group[0], blobs=tuple(blobs)), *group[1:]):
            tops = self.walk.compute(node, {bottom: value for bottom, (value, _) in tops.items()})
        return tops.get(top)

    def _factor(self, group: Sequence[Node], index: int, top: Top, actual: Array) -> float | None:
        """What that blob must be multiplied by to give the port's tensor, by the secant method."""
        base, factor = self._scaled(group, index, 1.0, top), 1.1
        for attempt in range(5):
            if not base or not (tried := self._scaled(group, index, factor, top)):
                break
            if attempt and measure(tried[0], actual, tried[1])[1] <= 1:
                return factor if abs(factor - 1) > 1e-4 else None
            slope, gap = ((values - base[0]).ravel().astype(np.float64) for values in (tried[0], actual))
            with np.errstate(all="ignore"):
                factor = 1 + (factor - 1) * float(slope @ gap / (slope @ slope))
            if not 0.01 < abs(factor) < 100:
                break
        return None
