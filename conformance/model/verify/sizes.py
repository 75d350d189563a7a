"""Chooses the other input sizes at which a port is tried.

A port can be right at the declared size and wrong at the next: it mixes up the items of a batch that was declared
as 1, it rounds a pooling down where the declared size happens to divide, or its global pooling has a window of a fixed
size. So each free axis is changed in turn.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from conformance.errors import InputError
from conformance.model.net import Net
from conformance.model.read.model import Model

_MOST_PER_AXIS = 3
# Nets that join branches of different strides often run only at multiples of 16, 32 or 64.
_SPATIAL_STEPS = (*range(1, 17), 32, 64)
# The last plane of a deep net grows only after a long step. With one cell more, the same size leaves remainders too.
_UPWARD_STEPS = (17, 33, 65, 128, 129, 256, 257)

Remainder = tuple[int, int]  # A layer's position in the net, and one of its spatial axes.


def other_sizes(
    model: Model, net: Net, is_free: Callable[[str, int], bool] = lambda name, axis: True, softmax: bool = False
) -> Iterator[Net]:
    """The net at other sizes of each axis for which `is_free(input, axis)` holds, as far as Caffe can run it there.

    Inputs that have the same size on the same axis change together, as data and labels must.
    """
    groups: dict[tuple[int, int], list[str]] = defaultdict(list)
    for top in net.inputs:
        for axis, size in enumerate(top.shape):
            if is_free(top.name, axis):
                groups[axis, size].append(top.name)

    for (axis, size), names in sorted(groups.items()):
        if axis == 0:
            sizes = [1, 2 if size == 3 else 3]
        else:
            steps = _SPATIAL_STEPS if axis > 1 else (1, 2)
            sizes = [size + sign * step for step in steps for sign in (1, -1)]
            if axis > 1:
                sizes = sorted([*sizes, *(size + step for step in _UPWARD_STEPS)], key=lambda other: abs(other - size))
        all_shapes = [shapes_with(net, names, axis, other) for other in sizes if other > 0 and other != size]
        candidates = filter(None, (_net_if_possible(model, shapes, softmax) for shapes in all_shapes))
        yield from candidates if axis == 0 else _most_telling(net, candidates, names[0], axis)


def shapes_with(net: Net, names: Collection[str], axis: int, size: int) -> dict[str, list[int]]:
    """The shapes of the net's inputs, with another size on one axis of some of them."""
    shapes = {top.name: list(top.shape) for top in net.inputs}
    for name in names:
        shapes[name][axis] = size
    return shapes


def _net_if_possible(model: Model, shapes: dict[str, list[int]], softmax: bool) -> Net | None:
    try:
        return model.net(shapes, softmax)
    except InputError:
        return None


def _remainders(net: Net) -> set[Remainder]:
    """Where a layer's windows leave cells over, so that rounding the top's size up or down makes a difference."""
    return {
        (position, axis)
        for position, node in enumerate(net.nodes)
        for axis, cells in enumerate(node.definition.window_remainders())
        if cells
    }


def _grown_layers(net: Net, other: Net) -> int:
    """How many layers have a larger top at the other size."""
    return sum(
        any(math.prod(new.shape) > math.prod(old.shape) for old, new in zip(node.tops, other_node.tops))
        for node, other_node in zip(net.nodes, other.nodes)
    )


def _most_telling(net: Net, candidates: Iterator[Net], name: str, axis: int) -> list[Net]:
    """A few candidates that between them leave a remainder in as many layers as possible, with an odd size if any.

    The first also enlarges as many layers as any does. A smaller plane is no substitute, because a port with a window
    of a fixed size raises there, and is then only taken to be of a fixed size.
    """

    def is_odd(candidate: Net) -> bool:
        return next(top.shape[axis] % 2 == 1 for top in candidate.inputs if top.name == name)

    has_windows = any(node.definition.window_remainders() for node in net.nodes)
    found = []
    for candidate in candidates:
        found.append((candidate, _remainders(candidate)))
        if not has_windows and is_odd(candidate):
            break
    seen, chosen = _remainders(net), list[Net]()
    while found and len(chosen) < _MOST_PER_AXIS:
        needs_odd = not any(map(is_odd, [net, *chosen]))
        merits = [
            (0 if chosen else _grown_layers(net, each), len(remainders - seen), needs_odd and is_odd(each))
            for each, remainders in found
        ]
        best = max(merits)
        if chosen and not any(best):
            break
        candidate, remainders = found.pop(merits.index(best))  # Of equal ones, it is the nearest to the declared size.
        chosen.append(candidate)
        seen |= remainders
    return chosen
