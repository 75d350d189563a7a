"""Finds the numbers with which a computation gives a port's values."""

from collections.abc import Callable, Sequence

import numpy as np

from conformance.schema.blobs import Array

_MOST_VALUES = 1 << 15  # Of a larger tensor, only an even spread is used.
_ROUNDS = 7
Compute = Callable[[Sequence[float]], Array | None]  # None where the numbers give no answer.


def least_squares(compute: Compute, start: Sequence[float], actual: Array) -> list[float]:
    """The numbers near `start` that bring `compute` closest to `actual`, by Gauss and Newton.

    It gives up as soon as a round gains little, so the caller must check whether they are close enough.
    """
    stride = max(1, actual.size // _MOST_VALUES) | 1
    wanted = actual.ravel()[::stride].astype(np.float64)

    def residual(numbers: Array) -> Array:
        value = compute(numbers.tolist())
        if value is None or value.shape != actual.shape:
            return np.full(wanted.shape, np.nan)
        return np.asarray(wanted - value.ravel()[::stride])

    numbers = np.array(start, np.float64)
    probes, left = np.where(numbers == 0, 1e-3, 0.01 * np.abs(numbers)), residual(numbers)
    for _ in range(_ROUNDS):
        size = float(np.linalg.norm(left))
        if not size > 0:
            break
        audible = min(0.1 * size, 1e-3 * float(np.linalg.norm(wanted)))  # A smaller change may be mostly rounding.
        slopes = []
        for index, direction in enumerate(np.eye(len(numbers))):
            moved = left - residual(numbers + probes[index] * direction)
            for _ in range(4):
                if not np.linalg.norm(moved) < audible:
                    break
                probes[index] *= 10
                moved = left - residual(numbers + probes[index] * direction)
            slopes.append(moved / probes[index])
        if not np.isfinite(slopes).all():
            break
        step = np.linalg.lstsq(np.transpose(slopes), left, rcond=None)[0]
        after = residual(numbers + step)
        if not np.linalg.norm(after) < size:  # The step may have left the numbers' range, as a negative eps does.
            step = step * 0.9 if np.isnan(after).any() else step / 2
            after = residual(numbers + step)
        if not np.linalg.norm(after) < size:
            break
        numbers, left = numbers + step, after
        if np.linalg.norm(left) > 0.9 * size:
            break
    return list(numbers.tolist())


def rounded(numbers: Sequence[float], still_fits: Callable[[Sequence[float]], bool]) -> list[float]:
    """The numbers with as few digits as still fit."""
    for digits in range(1, 8):
        shorter = [float(f"{number:.{digits}g}") for number in numbers]
        if still_fits(shorter):
            return shorter
    return list(numbers)
