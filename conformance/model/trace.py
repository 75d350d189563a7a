"""The tensors that a port has computed, and the search among them by value."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from conformance.backend import Array, Shape
from conformance.compare import tolerance_shares
from conformance.tolerance import FLT_MIN, Tolerance

_SAMPLE = 1024


@dataclass(frozen=True)
class View:
    """A port's tensor read as a blob. Its channels come last in runs of `block`: 1 is Caffe's own order."""

    name: str
    block: int
    distance: float  # From the value that was sought, relative to that value, on a sample.
    within: bool  # Whether the sample is within the tolerance.


class Trace:
    """One run of a port. `tensors` are in the order of their computation, and include the inputs and outputs.

    `follows(later, earlier)` says whether one tensor is computed from another. `weights` are the port's
    constants, as far as they are known.
    """

    def __init__(
        self,
        tensors: Mapping[str, Array],
        outputs: Sequence[str],
        follows: Callable[[str, str], bool],
        weights: Sequence[Array] = (),
    ) -> None:
        self.tensors, self.outputs, self.follows, self._weights = tensors, outputs, follows, weights
        self._by_size: dict[int, list[str]] = defaultdict(list)
        for name, tensor in tensors.items():
            self._by_size[tensor.size].append(name)

    def views(self, value: Array, tolerance: Tolerance, names: Iterable[str] | None = None) -> list[View]:
        """The tensors of the value's size, each in its likeliest layout, the nearest first."""
        sized = self._by_size[value.size]
        names = sized if names is None else [name for name in names if name in sized]
        if not names:
            return []
        places = _places(value.shape)
        want = value.flat[places[1]].astype(np.float64)
        allowed = tolerance.rtol * np.abs(want) + np.broadcast_to(tolerance.atol, value.shape).flat[places[1]]
        blocks, indices = list(places), np.stack(list(places.values()))
        with np.errstate(all="ignore"):
            errors = np.abs(np.stack([self.tensors[name].take(indices) for name in names]) - want)
            distances = np.nan_to_num(np.linalg.norm(errors, axis=2) / (np.linalg.norm(want) + FLT_MIN), nan=np.inf)
        views = [
            View(name, blocks[best], float(distances[i, best]), bool((errors[i, best] <= allowed).all()))
            for i, (name, best) in enumerate(zip(names, distances.argmin(1)))
        ]
        return sorted(views, key=lambda view: view.distance)

    def multiples(self, blob: Array) -> list[float]:
        """The factors by which the port's constants are multiples of a blob, unless one is the blob itself."""
        constants = [weight.ravel() for weight in self._weights if weight.size == blob.size]
        if not constants or np.unique(blob[blob != 0]).size < 3:  # Too plain to be recognised.
            return []
        flat, stacked = blob.ravel().astype(np.float64), np.stack(constants)
        factors = stacked @ flat / (flat @ flat)
        exact = (np.abs(stacked - factors[:, None] * flat) <= 1e-5 * np.abs(stacked)).all(1) & (factors != 0)
        return [] if (np.abs(factors[exact] - 1) < 1e-3).any() else factors[exact].tolist()

    def read(self, view: View, shape: Shape) -> Array:
        """The tensor in Caffe's layout."""
        values = self.tensors[view.name].astype(np.float32, copy=False)
        if view.block > 1:
            values = values.reshape(shape[0], shape[1] // view.block, -1, view.block).swapaxes(2, 3)
        return values.reshape(shape)


def measure(expected: Array, actual: Array, tolerance: Tolerance) -> tuple[float, float]:
    """The largest error, and a bound on the largest share of the tolerance that is exact above 1."""
    with np.errstate(all="ignore"):
        error = float(np.abs(expected - actual).max(initial=0))
    least = float(np.min(tolerance.atol, initial=np.inf))
    return error, error / least if error <= least else float(tolerance_shares(expected, actual, tolerance).max())


@cache
def _places(shape: Shape) -> dict[int, Array]:
    """For each layout, the flat indices of the same sample of a blob's values."""
    size = int(np.prod(shape))
    flat = np.arange(size) if size <= _SAMPLE else np.sort(np.random.default_rng(0).integers(size, size=_SAMPLE))
    places = {1: flat}
    if len(shape) > 2 and size > shape[0] * shape[1]:
        area = size // (shape[0] * shape[1])
        plane, position = np.divmod(flat, area)
        for block in (shape[1], 8, 16):  # Channels last, and ONNX Runtime's blocked layouts.
            if shape[1] % block == 0:
                places[block] = (plane // block * area + position) * block + plane % block
    return places
