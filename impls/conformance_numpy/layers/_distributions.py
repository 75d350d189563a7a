"""Holds a filled blob to a distribution: gives the nearest values that it allows, and the tallies that test it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from conformance.layers.tally import Tally
from conformance.schema.blobs import Array
from conformance_numpy.layers._chance import neighbour_tallies, tally

_BELOW = (0.002, 0.02, 0.16, 0.35, 0.5, 0.65, 0.84, 0.98, 0.998)  # The chances at whose quantiles values are counted.
_OUTSIDE = (0.0005, 0.003, 0.02, 0.13, 0.5, 0.9)  # Both tails together show a wrong scale best.
_FURTHEST = 9  # In deviations. One normal value in 4e18 lies further out.


@dataclass(frozen=True)
class Distribution:
    quantile: Callable[[float], float]
    low: float
    high: float
    sensitivity: float  # The greatest density, times the size of the furthest quantile that is counted.


def uniform(low: float, high: float) -> Distribution:
    return Distribution(lambda chance: low + chance * (high - low), low, high, max(-low, high) / (high - low))


def normal(mean: float, std: float) -> Distribution:
    reach = _FURTHEST * std
    return Distribution(NormalDist(mean, std).inv_cdf, mean - reach, mean + reach, 0.4 * (abs(mean) / std + 4))


def _quantile_tallies(distribution: Distribution, values: Array, what: str = "values") -> Iterator[Tally]:
    for chance in _BELOW:
        bound = distribution.quantile(chance)
        yield tally(f"{{}} of the {what} are below {bound:.4g}", values < bound, chance, distribution.sensitivity)
    for chance in _OUTSIDE:
        low, high = distribution.quantile(chance / 2), distribution.quantile(1 - chance / 2)
        words = f"{{}} of the {what} lie outside {low:.4g} to {high:.4g}"
        yield tally(words, (values < low) | (values > high), chance, 2 * distribution.sensitivity)


def held_to(distribution: Distribution, values: Array, density: float | None = None) -> tuple[Array, list[Tally]]:
    """With a `density`, a value has that chance of following the distribution, and is 0 otherwise."""
    if density == 1:  # A generator gives an exact 0 now and then, which must not count as a value left out.
        density = None
    everywhere = np.ones(values.shape, bool)
    follows = everywhere if density is None else np.asarray(values != 0)
    what = "values" if density is None else "values other than 0"
    tallies = list(_quantile_tallies(distribution, values[follows], what))
    is_low = np.asarray(values < distribution.quantile(0.5))
    tallies += neighbour_tallies("lie on the same side of the median", is_low, follows, 0.5, distribution.sensitivity)
    if density is not None:
        tallies.append(tally("{} of the values are not 0", follows, density))
        tallies += neighbour_tallies("are both 0 or both not", follows, everywhere, density)
    allowed = np.where(follows & (density != 0), np.clip(values, distribution.low, distribution.high), 0)
    return allowed.astype(np.float32), tallies


def held_to_unitball(values: Array) -> tuple[Array, list[Tally]]:
    """Each row sums to 1. Whatever it was divided by, its other values are uniform up to its largest."""
    rows = np.abs(values.reshape(len(np.atleast_1d(values)), -1), dtype=np.float64)
    rows[~rows.any(axis=1)] = 1
    shares = rows / rows.max(axis=1, keepdims=True)
    is_other = np.arange(rows.shape[1]) != rows.argmax(axis=1)[:, None]
    unit = Distribution(lambda chance: chance, 0, 1, 2)
    tallies = list(_quantile_tallies(unit, shares[is_other], "values, as shares of their row's largest,"))
    is_low, known = (shares < 0.5).reshape(values.shape), is_other.reshape(values.shape)
    tallies += neighbour_tallies("lie on the same side of the median", is_low, known, 0.5, unit.sensitivity)
    return (rows / rows.sum(axis=1, keepdims=True)).reshape(values.shape).astype(np.float32), tallies
