"""Decides from a walk whether a port is wrong, and at which layer first.

A top that the port lacks is no fault if a later top that follows from it is found: the layer was fused.
That defence fails when the port has a version of its own of the top, a rival, and the later top follows from
the rival just as well. The later layers then only hide the difference, as a saturated Softmax does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from conformance.layers.tolerance import Tolerance
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.explain import Culprit, Fit, explain, scaled
from conformance.model.locate.trace import NEAR, View, measure
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

_NEGLIGIBLE = 0.05  # Of a tolerance: the usual size of rounding errors.
_RIVALS = 3  # How many of the nearest tensors are tried as the port's version of a top.
_REACH = 5  # In layers: the longest group that a converter is expected to fuse.


def blame(alignment: Alignment) -> Culprit | None:
    return _Inquiry(alignment).culprit()


class _Inquiry:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.nodes, self.matches, self.follows = (
            alignment,
            alignment.net.nodes,
            alignment.matches,
            alignment.trace.follows,
        )
        self.maker = {top: node for node in self.nodes for top in node.tops}
        self.readers: dict[Top, list[Node]] = defaultdict(list)
        for node in self.nodes:
            for bottom in dict.fromkeys(node.bottoms):
                self.readers[bottom].append(node)
        self.found = {top for top, match in alignment.matches.items() if match.own}
        self.vouched = self._vouched(set())

    def culprit(self) -> Culprit | None:
        faults = {*self.alignment.wrong_outputs, *islice(filter(self._is_hidden_fault, self.maker), 1)}
        if not faults:
            return next(self._scaled_weights(), None)
        wrong = self._spread(faults)
        chain = [next(top for top in self.maker if top in wrong)]
        for bottom, rival in self._replaced_bottoms(self.maker[chain[0]]):
            return replace(explain(self.alignment, [bottom], rival), wrong=frozenset(wrong))
        while len(readers := self.readers[chain[-1]]) == 1 and len(chain) < _REACH:
            if not readers[0].definition.is_fusible or readers[0].tops[0] not in wrong:
                break
            chain.append(readers[0].tops[0])
        return replace(explain(self.alignment, chain), wrong=frozenset(wrong))

    def _vouched(self, faults: set[Top]) -> set[Top]:
        """The tops that are found, or that lead to one that is."""
        vouched = self.found - faults
        for node in reversed(self.nodes):
            if vouched.intersection(node.tops):
                vouched.update(set(node.bottoms) - faults)
        return vouched

    def _spread(self, faults: set[Top]) -> set[Top]:
        """The faults, and the tops before and after them that are not found and that nothing vouches for."""
        vouched, suspect = self._vouched(faults), set(faults)
        for node in reversed(self.nodes):
            if suspect.intersection(node.tops):
                suspect.update(set(node.bottoms) - vouched)
        wrong = faults | (suspect - self.matches.keys())
        for node in self.nodes:
            if wrong.intersection(node.bottoms):
                wrong.update(set(node.tops) - self.matches.keys())
        return wrong

    def _rivals(self, top: Top, distance: float) -> list[View]:
        views = [view for view in self.alignment.unexplained(top) if view.distance <= distance]
        if top in self.found:  # What leads to its tensor or follows from it belongs to a layer made of many steps.
            name = self.matches[top].view.name
            views = [view for view in views if not (self.follows(view.name, name) or self.follows(name, view.name))]
        return views[:_RIVALS]

    def _read(self, top: Top, view: View) -> Array:
        return self.alignment.trace.read(view, self.alignment.values[top].shape)

    def _replay(self, top: Top, value: Array, nodes: Sequence[Node]) -> Iterator[tuple[Top, Array, Tolerance]]:
        """The later tops, if a top had another value."""
        changed = {top: value}
        for node in nodes:
            if changed.keys() & node.bottoms:
                for later, (result, tolerance) in self.alignment.compute(node, changed).items():
                    changed[later] = result
                    yield later, result, tolerance

    def _agrees(self, top: Top, value: Array, tolerance: Tolerance) -> bool:
        """Whether a value explains the port's tensor for a top as well as the golden's own did."""
        error, share = measure(value, self.alignment.values[top], tolerance)
        return share <= 1 and (error <= 2 * self.matches[top].error or share < _NEGLIGIBLE)

    def _blind_to(self, top: Top, value: Array) -> str | None:
        """The port's tensor for the next top that is found, if that follows from another value just as well."""
        for later, result, tolerance in self._replay(top, value, self.nodes):
            if later in self.found:
                return self.matches[later].view.name if self._agrees(later, result, tolerance) else None
            if top in self.matches:  # The fault, if any, lies further on.
                break
        return None

    def _is_hidden_fault(self, top: Top) -> bool:
        """Whether the port has a top wrong, although a top that follows from it is found."""
        readers = self.readers[top]
        if top in self.matches and top not in self.found and not self.maker[top].blobs:
            return False
        for reader in readers:  # These can hide a fault of any size, so any tensor that feeds them is a rival.
            if reader.definition.saturates and top not in self.matches and (end := self.matches.get(reader.tops[0])):
                feeding = [view for view in self.alignment.near(top) if self.follows(end.view.name, view.name)][
                    :_RIVALS
                ]
                replays = (each for view in feeding for each in self._replay(top, self._read(top, view), [reader]))
                if any(self._agrees(*each) for each in replays if each[0] in self.matches):
                    return True
        return any(later in self.vouched for reader in readers for later in reader.tops) and any(
            (end_name := self._blind_to(top, self._read(top, rival))) and self.follows(end_name, rival.name)
            for rival in self._rivals(top, NEAR)
        )

    def _scaled_weights(self) -> Iterator[Culprit]:
        """A blob that the port holds only as a multiple, with no effect that shows on these inputs."""
        for node in self.nodes:
            top = node.tops[0]
            for index in node.definition.gradient_blobs:  # Not BatchNorm's sums, which a port rightly divides.
                for factor in self.alignment.trace.multiples(node.blobs[index]):
                    tried = scaled(self.alignment, [node], index, factor, top)
                    if tried and (self._agrees(top, *tried) if top in self.matches else self._blind_to(top, tried[0])):
                        yield Culprit((node,), top, fits=(Fit(node, index, factor),))

    def _replaced_bottoms(self, node: Node) -> Iterator[tuple[Top, View]]:
        """A bottom that was matched with a lookalike, if the layer is right on what the port really gives it."""
        for bottom in (bottom for bottom in node.bottoms if bottom in self.maker and bottom in self.matches):
            for rival in self._rivals(bottom, np.inf):
                given = self._read(bottom, rival)
                for _, value, tolerance in islice(self._replay(bottom, given, self.nodes), _REACH):
                    views = [
                        v for v in self.alignment.trace.views(value, tolerance) if self.follows(v.name, rival.name)
                    ]
                    if not np.array_equal(value.ravel(), given.ravel()) and self.alignment.find(
                        value, tolerance, views
                    ):
                        yield bottom, rival
