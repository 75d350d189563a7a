"""What bounds the rounding of a layer that normalises, scales and shifts each channel. SegNet's BN shares it."""

import math

import numpy as np

from conformance.layers.definition import Call
from conformance.layers.tolerance import FLT_EPSILON, Rounding
from conformance.schema.blobs import Array, Shape

AXES = (0, 2, 3)


def _mean(values: Array) -> Array:
    return np.asarray(values.mean(AXES, keepdims=True))


class Channels:
    """The statistics of each channel of a bottom, in float64 and with the shape (1, channels, 1, 1)."""

    def __init__(self, bottom: Array, image_shape: Shape) -> None:
        self.values = bottom.reshape(image_shape).astype(np.float64)
        self.count = bottom.size // image_shape[1]
        self.mean = _mean(self.values)
        self.variance = _mean(np.square(self.values - self.mean))
        # Rounding errors add up at random, unless the values are so alike that they all round the same way.
        alike = np.sqrt(self.variance) < self.count * FLT_EPSILON * np.abs(self.mean)
        self.magnitude = _mean(np.abs(self.values)) * np.where(alike, max(math.sqrt(self.count) / 8, 1), 1)
        self.sum_steps = 16 + 2 * math.sqrt(self.count)

    def of_sums(self, size: Array) -> Rounding:
        """The rounding in a result that is made of sums over a channel, whose terms have this size."""
        return Rounding(16 + self.count / 4, size, self.sum_steps)

    def of_gradient(
        self, call: Call, output: str, index: int, normalized: Array, doubt: Array, gain: Array
    ) -> Rounding:
        """The rounding in a gradient of `normalized * scale + shift`, where the batch's statistics take part.

        `doubt` is the size of the terms that cancel in `normalized`, and `gain` is the scale over the deviation.
        """
        assert call.top_diffs
        diff = call.top_diffs[0].reshape(self.values.shape).astype(np.float64)
        if output == "blob_diffs" and index == 1:
            return self.of_sums(sum_size(diff))
        if output == "blob_diffs":
            return self.of_sums(sum_size(diff * (np.abs(normalized) + doubt), diff * normalized))
        diff, spread = np.abs(diff), np.abs(normalized) + doubt
        size = (
            diff + _mean(diff) + spread * _mean(diff * np.abs(normalized)) + np.abs(normalized) * _mean(diff * spread)
        )
        return self.of_sums((size * np.abs(gain)).reshape(call.bottoms[0].shape))


def sum_size(*terms: Array) -> Array:
    """How large the partial sums over each channel get: by chance, or because a plane's terms have one sign."""
    by_chance = [np.sqrt(np.square(each).sum(AXES, np.float64, keepdims=True)) for each in terms]
    in_runs = [np.abs(each.sum((2, 3), np.float64, keepdims=True)).sum(0, keepdims=True) for each in terms]
    return np.asarray(np.sum(by_chance + in_runs, axis=0))
