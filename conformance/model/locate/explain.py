"""Narrows a wrong top down: to the port's version of it, and to one blob where a factor explains it.

A port may compute a Convolution, a BatchNorm and a Scale as one, so that only the last top has a tensor. If
multiplying one blob of such a group by a factor reproduces that tensor, the blob's layer takes the blame.
Otherwise the first layer of the group does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from conformance.layers.tolerance import Tolerance
from conformance.model.locate.alignment import Alignment
from conformance.model.locate.fitting import least_squares
from conformance.model.locate.trace import NEAR, View
from conformance.model.net import Node, Top
from conformance.schema.blobs import Array

MAX_FUSED = 5  # The most layers that a converter is expected to fuse into one.
Version = tuple[Top, View]  # A top, and a tensor that may be the port's own version of it.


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
    chain: tuple[Top, ...] = ()  # The first of those, and the next ones that may be fused with it.
    cause: str | None = None  # If it is known without a search.
    tensor: str | None = None  # The port's tensor that shows that.

    @property
    def guilty(self) -> Node:
        return self.fits[0].node if self.fits else self.group[0]


def explain(alignment: Alignment, chain: Sequence[Top], view: View | None = None) -> Culprit:
    """Find the top of `chain` that the port has a version of, and the blobs that explain the difference.

    `chain` holds the first wrong top and those that may be fused with it. `view` is the port's version of the
    first, if that is known.
    """
    nodes = tuple(alignment.net.maker(top) for top in chain)
    nearest = (chain[0], view) if view else _nearest_version(alignment, chain)
    versions = earliest_versions(alignment, chain)
    if nearest:
        versions.insert(0, nearest)
    for top, version in dict.fromkeys(versions):
        group = nodes[: chain.index(top) + 1]
        fits = _fits(alignment, group, top, version)
        if fits:
            return Culprit(group, top, version, fits)

    if nearest is None:
        return Culprit(nodes[:1], chain[0])
    top, version = nearest
    return Culprit(nodes[: chain.index(top) + 1], top, version)


def top_with_scaled_blob(
    alignment: Alignment, group: Sequence[Node], index: int, factor: float, top: Top
) -> tuple[Array, Tolerance] | None:
    """The last top of a group whose first layer has one blob multiplied by a factor, or None if it has no answer."""
    blobs = list(group[0].blobs)
    blobs[index] = blobs[index] * np.float32(factor)
    tops: dict[Top, tuple[Array, Tolerance]] = {}
    for node in (replace(group[0], blobs=tuple(blobs)), *group[1:]):
        tops = alignment.compute(node, {bottom: value for bottom, (value, _) in tops.items()})
    return tops.get(top)


def _nearest_version(alignment: Alignment, chain: Sequence[Top]) -> Version | None:
    """The first top with a near tensor that is not nearer still to a later top, and that tensor."""
    nearest = [next(iter(alignment.unexplained(top)), None) for top in chain]
    for position, view in enumerate(nearest):
        if view is None or view.distance > NEAR:
            continue
        same_tensor = [later for later in nearest[position + 1 :] if later and later.name == view.name]
        if all(view.distance < later.distance for later in same_tensor):
            return chain[position], view
    return None


def earliest_versions(alignment: Alignment, chain: Sequence[Top]) -> list[Version]:
    """For each top, the nearest unexplained tensor that is not computed from another one of its size.

    After a large fault no tensor is near, but the port's version is still the first that goes astray.
    """
    versions = []
    for top in chain:
        views = alignment.unexplained(top)
        for view in views:
            if not any(alignment.trace.follows(view.name, other.name) for other in views):
                versions.append((top, view))
                break
    return versions


def output_versions(alignment: Alignment) -> list[Version]:
    """The first wrong output of the net with what the port returns for it, if there are both."""
    return [(top, view) for top in alignment.wrong_outputs[:1] for view in alignment.offered(top)[:1]]


def _fits(alignment: Alignment, group: Sequence[Node], top: Top, view: View) -> tuple[Fit, ...]:
    """Every blob of the group that gives the port's tensor when it alone is multiplied by some factor."""
    fits = []
    for start, node in enumerate(group):
        for index in range(len(node.blobs)):
            factor = _solve_factor(alignment, group[start:], index, top, view)
            if factor is not None:
                fits.append(Fit(node, index, factor))
    return tuple(fits)


def _solve_factor(alignment: Alignment, group: Sequence[Node], index: int, top: Top, view: View) -> float | None:
    """What a blob of the group's first layer must be multiplied by to give the view, or None if nothing does."""

    def compute(numbers: Sequence[float]) -> Array | None:
        scaled = top_with_scaled_blob(alignment, group, index, numbers[0], top)
        return scaled[0] if scaled else None

    (factor,) = least_squares(compute, [1.0], alignment.read(top, view))
    if not 0.01 < factor < 100 or abs(factor - 1) <= 1e-4:
        return None
    scaled = top_with_scaled_blob(alignment, group, index, factor, top)
    return factor if scaled and alignment.measure(scaled[0], view, scaled[1])[1] <= 1 else None
