"""What BatchNorm and MVN share: they normalise groups of values by each group's own mean and deviation."""

import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.tolerance import FLT_EPSILON, Rounding
from conformance.schema.blobs import Array, Shape


def _mean(values: Array) -> Array:
    return np.asarray(values.mean((0, 2), np.float64, keepdims=True))


class Moments:
    """What bounds the rounding in the statistics of values folded to (outer, groups, inner)."""

    def __init__(self, values: Array, folded: Shape) -> None:
        self.shape, self.values = values.shape, values.reshape(folded)
        self.count = folded[0] * folded[2]
        self.mean, self.magnitude = _mean(self.values), _mean(np.abs(self.values))
        self.centred = self.values - self.mean
        self.variance = _mean(np.square(self.centred))
        # Rounding errors add up at random, unless the values are so alike that they all round the same way.
        alike = np.sqrt(self.variance) < self.count * FLT_EPSILON * np.abs(self.mean)
        self.magnitude *= np.where(alike, max(math.sqrt(self.count) / 8, 1), 1)

    def rules(self) -> Iterator[str]:
        """The rules about the groups' values that are in play."""
        if not np.isfinite(self.magnitude).all():
            yield "non-finite"
        if self.count == 1:
            yield "one-value"
        elif (self.variance == 0).any():
            yield "constant"
        elif (np.square(self.mean) > 400 * self.variance).any():
            yield "large-mean"

    def refuse_noise(self) -> None:
        """Without eps, a constant group gives 0 / 0 if its mean comes out exact, and 1 or -1 if not."""
        constants = self.mean[self.variance == 0].astype(np.float32)
        sums = constants * np.float32(self.count)
        sum_is_rounded = sums != constants.astype(np.float64) * self.count
        mean_is_rounded = sums * np.float32(1 / self.count) != constants
        if (sum_is_rounded | mean_is_rounded).any():
            raise Undefined("with eps 0, a group of equal values is normalised to the sign of a rounding error")

    def of_sums(self, size: Array) -> Rounding:
        """The rounding in a result that is made of sums over a group, whose terms have this size."""
        return Rounding(16 + self.count / 4, size, 16 + 2 * math.sqrt(self.count))

    def rounding(self, divisor: Array | float, diff: Array | None) -> Rounding:
        """The rounding in the top, (values - mean) / divisor, or in the gradient if a top diff is given.

        The mean is off in proportion to the values' magnitude, and that shifts every value of the top.
        """
        divisor = np.abs(divisor)
        size = self.magnitude / divisor
        if diff is not None:
            top, diff = np.abs(self.centred) / divisor, np.abs(diff).reshape(self.values.shape)
            terms = diff + _mean(diff) + top * _mean(diff * top)
            top_size = size if self.count > 1 else 0  # A single value is exactly its own mean.
            size = terms * (1 + top_size) / divisor
        return self.of_sums(np.broadcast_to(size, self.values.shape).reshape(self.shape))
