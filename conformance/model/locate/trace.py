"""The tensors that a port has computed, and the search among them by value.

A port may hold thousands of tensors, each in one of several layouts. So a top is looked for among a few of them: those
that come next, and those of about its magnitude. They are ranked by a small sample of their values, and only the
promising ones are compared in full.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from conformance.check.compare import tolerance_shares
from conformance.layers.tolerance import FLT_MIN, PRECISIONS, Precision, Tolerance
from conformance.model.locate.quantized import Quantized
from conformance.schema.blobs import Array, Shape

NEAR = 0.25  # A tensor further from a top than this share of its size is taken for something else.
_UNRELATED = 0.5
_SAMPLE_SIZE, _GLANCE = 512, 16
_NEXT, _ALIKE = 56, 16  # How many tensors of a top's size are looked at for each of the two reasons.


class Layout(NamedTuple):
    """How a tensor stores a blob: as (N, C / block, H, W, block), and with `transposed` as (..., W, H, block).

    So a `block` of 1 is Caffe's own order, and one of C has the channels last.
    """

    block: int = 1
    transposed: bool = False


@dataclass(frozen=True)
class View:
    """A port's tensor, with the layout in which to read it as a blob."""

    name: str
    layout: Layout
    distance: float  # From the value that was sought, relative to that value, on a sample.
    within: bool  # Whether the sample is within the tolerance.


@dataclass
class Trace:
    """One run of a port. `tensors` are in the order of their computation, and include the inputs and outputs.

    `follows(later, earlier)` says whether one tensor is computed from another. `weights` are the port's small
    constants, and `constants_of` gives those that a tensor's own operator reads, as far as they are known.
    """

    tensors: Mapping[str, Array]
    outputs: Sequence[str]
    follows: Callable[[str, str], bool]
    weights: Sequence[Array] = ()
    constants_of: Callable[[str], Sequence[Array]] = lambda name: ()
    places: Mapping[str, str] = field(default_factory=dict)  # Where the port computes a tensor, in the user's names.
    precision: Precision = PRECISIONS["float32"]
    quantized: Mapping[str, Quantized] = field(default_factory=dict)  # For all tensors of an int8 graph.
    failure: str | None = None  # Why the run ended early.
    stopped_on: Sequence[str] = ()  # The tensors that a graph's first failing node reads.
    may_be_transposed: bool = False

    def __post_init__(self) -> None:
        self.positions = {name: position for position, name in enumerate(self.tensors)}
        self._samples: dict[tuple[Shape, int], dict[str, Array]] = {}
        self._by_magnitude: dict[int, list[tuple[float, str]]] = {}
        self._by_size: dict[int, list[str]] = defaultdict(list)
        for name, tensor in self.tensors.items():
            self._by_size[tensor.size].append(name)

    @property
    def has_few_bits(self) -> bool:
        """Whether the port computes in 16 bits or in int8."""
        return self.precision.is_narrow or bool(self.quantized)

    def in_order(self, views: Iterable[View]) -> list[View]:
        """The views in the order in which the port computes their tensors."""
        return sorted(views, key=lambda view: self.positions[view.name])

    def views(self, value: Array, tolerance: Tolerance, after: int = 0, without: Container[str] = ()) -> list[View]:
        """Tensors that may hold the value, each in its likeliest layout, the nearest first.

        `after` is the position of the last tensor that the value is known to be computed from.
        """
        names = [name for name in self._candidates(value, after) if name not in without]
        return self._views_of(names, value, tolerance)

    def close_views(self, value: Array, tolerance: Tolerance, after: int = 0) -> list[View]:
        """The same, less most of those that are not within the tolerance. A few values are enough to rule those out."""
        names = self._candidates(value, after)
        if len(names) > 2:
            errors, allowed, _ = self._compare(names, value, tolerance, _GLANCE)
            names = list(compress(names, np.any(np.all(errors <= allowed, 2), 1)))
        return self._views_of(names, value, tolerance)

    def _compare(
        self, names: Sequence[str], value: Array, tolerance: Tolerance, count: int
    ) -> tuple[Array, Array, Array]:
        """At some places: the errors by tensor, layout and place, what is allowed there, and the value's own."""
        places = _sample_places(value.shape, self.may_be_transposed, count)[1]
        known = self._samples.setdefault((value.shape, count), {})
        for name in names:
            if name not in known:
                known[name] = self.tensors[name].take(places)
        wanted = value.flat[places[0]]
        allowed = tolerance.rtol * np.abs(wanted) + np.broadcast_to(tolerance.atol, value.shape).flat[places[0]]
        with np.errstate(all="ignore"):
            return np.abs(np.array([known[name] for name in names], np.float32) - wanted), allowed, wanted

    def _views_of(self, names: Sequence[str], value: Array, tolerance: Tolerance) -> list[View]:
        if not names:
            return []
        layouts = _sample_places(value.shape, self.may_be_transposed, _SAMPLE_SIZE)[0]
        errors, allowed, wanted = self._compare(names, value, tolerance, _SAMPLE_SIZE)
        with np.errstate(all="ignore"):
            distances = errors.sum(2) / (np.abs(wanted).sum() + FLT_MIN)
        distances[np.isnan(distances)] = np.inf
        best, rows = distances.argmin(1), np.arange(len(names))
        for row in np.flatnonzero(distances[rows, best] > _UNRELATED).tolist():  # The nearest layout is then chance.
            best[row] = layouts.index(_layout_by_shape(self.tensors[names[row]].shape, value.shape, layouts))
        within = (errors[rows, best] <= allowed).all(1)
        found = zip(names, best.tolist(), distances[rows, best].tolist(), within.tolist())
        views = [View(name, layouts[layout], distance, is_within) for name, layout, distance, is_within in found]
        return sorted(views, key=lambda view: view.distance)

    def _candidates(self, value: Array, after: int) -> list[str]:
        names = self._by_size[value.size]
        if len(names) <= _NEXT + _ALIKE:
            return names
        if value.size not in self._by_magnitude:
            self._by_magnitude[value.size] = sorted((_magnitude(self.tensors[name]), name) for name in names)
        by_magnitude = self._by_magnitude[value.size]
        lowest = max(bisect_left(by_magnitude, (_magnitude(value), "")) - _ALIKE // 2, 0)
        first = bisect_left(names, after, key=self.positions.__getitem__)
        chosen = {*names[first : first + _NEXT], *(name for _, name in by_magnitude[lowest : lowest + _ALIKE])}
        return sorted(chosen, key=self.positions.__getitem__)

    @cached_property
    def _weights_by_pattern(self) -> list[tuple[int, float, int]]:
        return sorted((weight.size, _pattern(weight), index) for index, weight in enumerate(self.weights))

    def multiples(self, blob: Array) -> list[float]:
        """The factors by which the port's constants are multiples of a blob, unless one is the blob itself."""
        known = self._weights_by_pattern
        first = bisect_left(known, (blob.size, -1.0, 0))
        if first == len(known) or known[first][0] != blob.size:
            return []
        pattern = _pattern(blob)
        start, end = (bisect_left(known, (blob.size, pattern + margin, 0)) for margin in (-1e-4, 1e-4))
        if start == end or np.unique(blob.ravel()[np.flatnonzero(blob)[:1000]]).size < 2:  # Too plain to recognise.
            return []
        flat = blob.ravel().astype(np.float64)
        stacked = np.stack([self.weights[index].ravel() for _, _, index in known[start:end]])
        factors = stacked @ flat / (flat @ flat)  # By least squares.
        exact = (np.abs(stacked - factors[:, None] * flat) <= 1e-5 * np.abs(stacked)).all(1) & (factors != 0)
        if (np.abs(factors[exact] - 1) < 1e-3).any():
            return []
        return factors[exact].tolist()

    def read(self, view: View, shape: Shape) -> Array:
        """The tensor in Caffe's layout."""
        values, (block, transposed) = self.tensors[view.name].astype(np.float32, copy=False), view.layout
        if block > 1:
            values = values.reshape(shape[0], shape[1] // block, -1, block).swapaxes(2, 3)
        if transposed:
            return np.ascontiguousarray(values.reshape(*shape[:2], shape[3], shape[2]).swapaxes(2, 3))
        return values.reshape(shape)


def _layout_by_shape(stored: Shape, shape: Shape, layouts: Sequence[Layout]) -> Layout:
    channels_last = Layout(shape[1]) if len(shape) > 2 else Layout()
    is_last = stored != shape and stored == (*shape[:1], *shape[2:], *shape[1:2])
    return channels_last if is_last and channels_last in layouts else Layout()


def _magnitude(tensor: Array) -> float:
    """A number that is the same for a tensor in any layout."""
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.abs(tensor).sum(dtype=np.float64)))


def _pattern(weight: Array) -> float:
    """A number from 0 to 1 that is the same for all multiples of an array."""
    sizes = np.abs(weight.ravel())
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(sizes[::2].sum(dtype=np.float64) / sizes.sum(dtype=np.float64)))


def measure(expected: Array, actual: Array, tolerance: Tolerance) -> tuple[float, float]:
    """The largest error and a share of the tolerance, which exceeds 1 only if the tensors do not match.

    If no value can be out of tolerance, the share is that of the largest error, which saves a pass over the
    tensors. Otherwise it is the largest share.
    """
    with np.errstate(all="ignore"):
        errors = np.abs(expected - actual)
    if not errors.any():
        return 0.0, 0.0
    at = errors.argmax()
    error = float(errors.flat[at])
    if not error <= np.min(tolerance.atol):  # NaN takes this branch too.
        return error, float(tolerance_shares(expected, actual, tolerance).max())
    allowed = tolerance.rtol * abs(expected.flat[at]) + np.broadcast_to(tolerance.atol, expected.shape).flat[at]
    return error, error / float(allowed)


@lru_cache(256)
def _sample_places(shape: Shape, with_transposed: bool, count: int) -> tuple[list[Layout], Array]:
    """The layouts, Caffe's own first, and for each the flat indices at which the same sample of a blob lies."""
    size = int(np.prod(shape))
    random = np.random.default_rng(0)
    flat = np.arange(size) if size <= count else np.sort(random.integers(size, size=count))
    indices = {Layout(): flat}
    if len(shape) <= 2 or size <= shape[0] * shape[1]:
        return [Layout()], flat[None]
    area = size // (shape[0] * shape[1])
    plane, position = np.divmod(flat, area)
    positions = {False: position}
    if with_transposed and len(shape) == 4:
        row, column = np.divmod(position, shape[3])
        positions[True] = column * shape[2] + row
    for transposed, position in positions.items():
        for block in (1, shape[1], 8, 16):  # Channels last, and ONNX Runtime's blocked layouts.
            if shape[1] % block == 0:
                indices[Layout(block, transposed)] = (plane // block * area + position) * block + plane % block
    return list(indices), np.stack(list(indices.values()))
