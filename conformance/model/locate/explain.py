"""Narrows a wrong top down: to the port's version of it, and to one blob where a factor explains it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from conformance.layers.tolerance import Tolerance
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.trace import NEAR, View, measure
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array


@dataclass(frozen=True)
class Fit:
    """The port's tensor is what the golden gives with one blob multiplied by a factor."""

    node: Node
    blob: int
    factor: float


@dataclass(frozen=True)
class Culprit:
    """`group` holds the first layers that go wrong, which the port computes as one, and ends in `top`."""

    group: tuple[Node, ...]
    top: Top
    view: View | None = None  # The port's version of the top.
    fits: tuple[Fit, ...] = ()
    wrong: frozenset[Top] = frozenset()  # All tops that differ, here and further on.

    @property
    def guilty(self) -> Node:
        return self.fits[0].node if self.fits else self.group[0]


def explain(alignment: Alignment, chain: Sequence[Top], view: View | None = None) -> Culprit:
    """`chain` is the first wrong top and those that may be fused with it. `view` is its version, if known."""
    nodes = tuple(map(alignment.net.maker, chain))
    nearest = (0, view) if view else _nearest(alignment, chain)
    for end, candidate in dict.fromkeys([*filter(None, [nearest]), *_first_computed(alignment, chain)]):
        if fits := tuple(_fits(alignment, nodes[: end + 1], chain[end], candidate)):
            return Culprit(nodes[: end + 1], chain[end], candidate, fits)
    end, view = nearest or (0, None)
    return Culprit(nodes[: end + 1], chain[end], view)


def _nearest(alignment: Alignment, chain: Sequence[Top]) -> tuple[int, View] | None:
    """The first top with a near tensor that is not nearer still to a later top."""
    views = [next(iter(alignment.unexplained(top)), None) for top in chain]
    for index, view in enumerate(views):
        if view and view.distance <= NEAR:
            others = [other.distance for other in views[index + 1 :] if other and other.name == view.name]
            if view.distance < min(others, default=np.inf):
                return index, view
    return None


def _first_computed(alignment: Alignment, chain: Sequence[Top]) -> Iterator[tuple[int, View]]:
    """For each top, the nearest of the tensors that go astray first: a large fault leaves nothing near."""
    for index, top in enumerate(chain):
        views = alignment.unexplained(top)
        firsts = (view for view in views if not any(alignment.trace.follows(view.name, other.name) for other in views))
        if view := next(firsts, None):
            yield index, view


def _fits(alignment: Alignment, group: Sequence[Node], top: Top, view: View) -> Iterator[Fit]:
    actual = alignment.trace.read(view, alignment.values[top].shape)
    for start, node in enumerate(group):
        for index in range(len(node.blobs)):
            if factor := _factor(alignment, group[start:], index, top, actual):
                yield Fit(node, index, factor)


def scaled(
    alignment: Alignment, group: Sequence[Node], index: int, factor: float, top: Top
) -> tuple[Array, Tolerance] | None:
    """The top of a group whose first layer has one blob multiplied by a factor."""
    blobs = [blob * np.float32(factor) if i == index else blob for i, blob in enumerate(group[0].blobs)]
    tops: dict[Top, tuple[Array, Tolerance]] = {}
    for node in (replace(group[0], blobs=tuple(blobs)), *group[1:]):
        tops = alignment.compute(node, {bottom: value for bottom, (value, _) in tops.items()})
    return tops.get(top)


def _factor(alignment: Alignment, group: Sequence[Node], index: int, top: Top, actual: Array) -> float | None:
    """What that blob must be multiplied by to give the port's tensor, by the secant method."""
    last, previous, factor = alignment.values[top], 1.0, 1.01
    for iteration in range(6):
        if not (tried := scaled(alignment, group, index, factor, top)):
            break
        value, tolerance = tried
        if iteration and measure(value, actual, tolerance)[1] <= 1:
            return factor if abs(factor - 1) > 1e-4 else None
        slope, gap = (np.subtract(*pair, dtype=np.float64).ravel() for pair in ((value, last), (actual, value)))
        last, previous, factor = value, factor, factor + (factor - previous) * float(slope @ gap / (slope @ slope))
        if not 0.01 < factor < 100 or (iteration and abs(factor - previous) < 1e-7):
            break
    return None
