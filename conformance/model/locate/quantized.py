"""Holds a tensor of an int8 graph to what the graph's own scales can give.

Two things part such a tensor from the golden's answer to the same bottoms. Its values are rounded to a grid and clipped
to its range, and its operator's weights were rounded to a grid of their own. Both errors are as good as random, with a
deviation of a step over the root of 12. So the tensor's mean square error is compared, and its largest.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from conformance.layers.tolerance import Tolerance
from conformance.schema.blobs import Array

MOST_CLIPPED = 0.2  # A tensor whose range cuts off a larger share of a top's values is not that top.
_MARGIN = 2.5  # The error may be this many times the expected one.
_MOST_NOISE = 0.6  # Of a top's root mean square. An error beyond it could hide any fault.


@dataclass(frozen=True)
class Quantized:
    """What the scales say about one tensor. One that is not on a grid has a step of 0."""

    step: float = 0.0
    low: float = -math.inf
    high: float = math.inf
    noise: float = 0.0  # The expected root mean square error from its operator's rounded weights.
    worst_noise: float = 0.0  # The deviation of that error where it is greatest.
    gains: tuple[tuple[str, float], ...] = ()  # The tensors that it is made from, each with how much it amplifies them.


def root_mean_square(values: Array) -> float:
    return math.sqrt(float(np.square(values, dtype=np.float64).mean())) if values.size else 0.0


def clipped_share(value: Array, grid: Quantized) -> float:
    """The share of a top's values that lie outside a tensor's range."""
    outside = (value < grid.low - grid.step / 2) | (value > grid.high + grid.step / 2)
    return float(outside.mean()) if value.size else 0.0


def signal_to_noise(value: Array, actual: Array) -> float | None:
    """In decibels, or None if there is no error or no signal."""
    signal, noise = root_mean_square(value), root_mean_square(actual - value)
    return 20 * math.log10(signal / noise) if signal and noise else None


def inherited_noise(tensors: Mapping[str, Quantized], name: str, explained: Collection[str], depth: int = 6) -> float:
    """The error that reaches a tensor from the tensors within its own layer, which hold no top."""
    variance = 0.0
    for source, gain in tensors[name].gains if depth else ():
        if source in tensors and source not in explained:
            own = tensors[source]
            before = inherited_noise(tensors, source, explained, depth - 1)
            variance += gain**2 * (own.step**2 / 12 + own.noise**2 + before**2)
    return math.sqrt(variance)


def measure_quantized(
    value: Array, actual: Array, tolerance: Tolerance, grid: Quantized, inherited: float
) -> tuple[float, float]:
    """The largest error, and a share of what is allowed, which exceeds 1 if the tensor is not the value."""
    errors = np.abs(np.clip(value, grid.low, grid.high) - actual)
    if not errors.size:
        return 0.0, 0.0
    rounding = tolerance.rtol * np.abs(value) + tolerance.atol
    by_chance = 1 + 4 / math.sqrt(value.size)  # The mean square of a few values scatters.
    noise = min(_MARGIN * by_chance * math.hypot(grid.noise, inherited), _MOST_NOISE * root_mean_square(value))
    usual = 0.51 * grid.step + noise + root_mean_square(rounding)
    largest = 1.01 * grid.step + 6 * grid.worst_noise + 30 * inherited + rounding
    clipped = clipped_share(value, grid) - 2 / value.size  # Of a few values, one or two may well be outliers.
    shares = [
        root_mean_square(errors) / usual,
        float((errors / largest).max()),
        clipped / MOST_CLIPPED,
    ]
    return float(errors.max()), max(shares) if np.isfinite(shares).all() else math.inf
