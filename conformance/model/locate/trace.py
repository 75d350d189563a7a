"""The tensors that a port has computed, and the search among them by value."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from conformance.check.compare import tolerance_shares
from conformance.layers.tolerance import FLT_MIN, Tolerance
from conformance.schema.blobs import Array, Shape

NEAR = 0.25  # A tensor further from a top than this share of its size is taken for something else.
_SAMPLE = 512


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
        self._samples: dict[Shape, Array] = {}
        self._by_size: dict[int, list[str]] = defaultdict(list)
        for name, tensor in tensors.items():
            self._by_size[tensor.size].append(name)

    def views(self, value: Array, tolerance: Tolerance) -> list[View]:
        """The tensors of the value's size, each in its likeliest layout, the nearest first."""
        names, places = self._by_size[value.size], _places(value.shape)
        if not names:
            return []
        if value.shape not in self._samples:
            indices = np.stack(list(places.values()))
            self._samples[value.shape] = np.stack([self.tensors[name].take(indices) for name in names])
        want = value.flat[places[1]]
        allowed = tolerance.rtol * np.abs(want) + np.broadcast_to(tolerance.atol, value.shape).flat[places[1]]
        with np.errstate(all="ignore"):
            errors = np.abs(self._samples[value.shape] - want)  # By tensor, layout and place.
            distances = np.nan_to_num(errors.sum(2) / (np.abs(want).sum() + FLT_MIN), nan=np.inf)
        best = np.arange(len(names)), distances.argmin(1)
        blocks, within = np.array(list(places))[best[1]], (errors[best] <= allowed).all(1)
        views = map(View, names, blocks.tolist(), distances[best].tolist(), within.tolist())
        return sorted(views, key=lambda view: view.distance)

    def multiples(self, blob: Array) -> list[float]:
        """The factors by which the port's constants are multiples of a blob, unless one is the blob itself."""
        constants = [weight.ravel() for weight in self._weights if weight.size == blob.size]
        if not constants or np.unique(blob[blob != 0]).size < 2:  # Too plain to be recognised.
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
    """The largest error, and its share of the tolerance; or the largest share, if any may exceed 1."""
    with np.errstate(all="ignore"):
        errors = np.abs(expected - actual)
    if not errors.any():
        return 0.0, 0.0
    at = errors.argmax()
    error = float(errors.flat[at])
    if not error <= np.min(tolerance.atol):
        return error, float(tolerance_shares(expected, actual, tolerance).max())
    allowed = tolerance.rtol * abs(expected.flat[at]) + np.broadcast_to(tolerance.atol, expected.shape).flat[at]
    return error, error / float(allowed)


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
