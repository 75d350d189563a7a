"""The tensors that a port has computed, and the search among them by value.

A port may hold thousands of tensors, each in one of several layouts. So they are ranked by a small sample of
their values, and only the promising ones are compared in full.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from conformance.check.compare import tolerance_shares
from conformance.layers.tolerance import FLT_MIN, Tolerance
from conformance.schema.blobs import Array, Shape

NEAR = 0.25  # A tensor further from a top than this share of its size is taken for something else.
_SAMPLE_SIZE = 512


@dataclass(frozen=True)
class View:
    """A port's tensor, with the layout in which to read it as a blob.

    The tensor is stored as (N, C / block, H, W, block). So a `block` of 1 is Caffe's own order, and one of C has
    the channels last.
    """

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
        names = self._by_size[value.size]
        if not names:
            return []
        indices = _sample_indices(value.shape)
        if value.shape not in self._samples:
            by_layout = np.stack(list(indices.values()))
            self._samples[value.shape] = np.stack([self.tensors[name].take(by_layout) for name in names])
        samples = self._samples[value.shape]  # Its axes are the tensor, the layout and the place in the sample.

        wanted = value.flat[indices[1]]
        allowed = tolerance.rtol * np.abs(wanted) + np.broadcast_to(tolerance.atol, value.shape).flat[indices[1]]
        with np.errstate(all="ignore"):
            errors = np.abs(samples - wanted)
            distances = np.nan_to_num(errors.sum(2) / (np.abs(wanted).sum() + FLT_MIN), nan=np.inf)
        within = (errors <= allowed).all(2)

        blocks = list(indices)
        views = []
        for tensor, layout in enumerate(distances.argmin(1).tolist()):
            distance, is_within = float(distances[tensor, layout]), bool(within[tensor, layout])
            views.append(View(names[tensor], blocks[layout], distance, is_within))
        return sorted(views, key=lambda view: view.distance)

    def multiples(self, blob: Array) -> list[float]:
        """The factors by which the port's constants are multiples of a blob, unless one is the blob itself."""
        constants = [weight.ravel() for weight in self._weights if weight.size == blob.size]
        if not constants or np.unique(blob[blob != 0]).size < 2:  # Too plain to be recognised.
            return []
        flat, stacked = blob.ravel().astype(np.float64), np.stack(constants)
        factors = stacked @ flat / (flat @ flat)  # By least squares.
        exact = (np.abs(stacked - factors[:, None] * flat) <= 1e-5 * np.abs(stacked)).all(1) & (factors != 0)
        if (np.abs(factors[exact] - 1) < 1e-3).any():
            return []
        return factors[exact].tolist()

    def read(self, view: View, shape: Shape) -> Array:
        """The tensor in Caffe's layout."""
        values = self.tensors[view.name].astype(np.float32, copy=False)
        if view.block > 1:
            values = values.reshape(shape[0], shape[1] // view.block, -1, view.block).swapaxes(2, 3)
        return values.reshape(shape)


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


@cache
def _sample_indices(shape: Shape) -> dict[int, Array]:
    """Where the same sample of a blob's values lies in each layout: flat indices by the `block` of a `View`."""
    size = int(np.prod(shape))
    if size <= _SAMPLE_SIZE:
        flat = np.arange(size)
    else:
        flat = np.sort(np.random.default_rng(0).integers(size, size=_SAMPLE_SIZE))
    indices = {1: flat}
    if len(shape) > 2 and size > shape[0] * shape[1]:
        area = size // (shape[0] * shape[1])
        plane, position = np.divmod(flat, area)
        for block in (shape[1], 8, 16):  # Channels last, and ONNX Runtime's blocked layouts.
            if shape[1] % block == 0:
                indices[block] = (plane // block * area + position) * block + plane % block
    return indices
