"""Compares one tensor with what it should be."""

import math
from dataclasses import replace

import numpy as np

from conformance.check.evidence import evidence, number
from conformance.check.pattern import where_wrong
from conformance.layers.tolerance import Precision, Tolerance
from conformance.results import Mismatch
from conformance.schema.blobs import Array

_CHUNK = 1 << 15
_SHARED_ROUNDINGS = 2  # In units in the last place. A rounded constant is off by half of one at the most.
_LEAST_WEIGHT = 16  # Values that are together under four times their tolerance are mostly rounding themselves.
_CHANCE = 1 / 4  # The share of its tolerance that one value's rounding may use by chance.


def _shares(expected: Array, actual: Array, rtol: float, atol: Array) -> Array:
    want = expected.astype(np.float64)
    shares = np.abs(actual - want) / (rtol * np.abs(want) + atol)
    if np.isfinite(shares).all():
        return np.asarray(shares)
    same = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return np.where(same, 0, np.where(np.isnan(shares), np.inf, shares))


def tolerance_shares(expected: Array, actual: Array, tolerance: Tolerance) -> Array:
    """Each value's error as a share of what is allowed. Infinite where NaN or an infinity is misplaced."""
    with np.errstate(all="ignore"):
        if expected.size <= _CHUNK:
            return _shares(expected, actual, tolerance.rtol, tolerance.atol)
        shares = np.empty(expected.shape, np.float32)
        operands = [expected, actual, np.asarray(tolerance.atol), shares]
        modes = [["readonly"]] * 3 + [["writeonly"]]
        with np.nditer(operands, ["external_loop", "buffered"], modes, buffersize=_CHUNK) as chunks:  # type: ignore[arg-type]
            for want, got, atol, out in chunks:
                out[...] = _shares(want, got, tolerance.rtol, atol)
        return shares


def compare(name: str, expected: Array, actual: Array, tolerance: Tolerance) -> tuple[float, Mismatch | None]:
    """The largest share of the tolerance that a value uses, and the mismatch if that exceeds 1."""
    mismatch = Mismatch(name, list(expected.shape), list(actual.shape))
    if expected.shape != actual.shape:
        return np.inf, mismatch
    shares = tolerance_shares(expected, actual, tolerance)
    worst = float(shares.max(initial=0))
    if worst <= 1:
        return worst, None
    index = tuple(int(i) for i in np.unravel_index(shares.argmax(), shares.shape))
    allowed = tolerance.rtol * abs(float(expected[index])) + np.broadcast_to(tolerance.atol, shares.shape)[index]
    return worst, replace(
        mismatch,
        differing=int(np.count_nonzero(shares > 1)),
        index=list(index),
        expected=number(expected[index]),
        actual=number(actual[index]),
        allowed=float(f"{allowed:.3g}") if np.isfinite(allowed) else 0.0,
        share=number(float(f"{worst:.3g}")),
        evidence=evidence(expected, actual, shares),
        where=where_wrong(shares > 1, actual, is_image=actual.ndim == 4 and not name.startswith("blob")),
    )


def bias(expected: Array, actual: Array, tolerance: Tolerance, precision: Precision) -> float | None:
    """The share by which a 16-bit port's values are too large as a whole, if rounding cannot account for it.

    Each value's tolerance is a worst case of several percent. But roundings go both ways, so a factor that all
    values share can come only from the few constants that they share. The factor is fitted by least squares, with
    each value weighted by its tolerance, and the fewer values there are, the more of it may be chance.
    """
    finite = np.isfinite(expected) & np.isfinite(actual)
    want = expected[finite].astype(np.float64)
    allowed = tolerance.rtol * np.abs(want) + np.broadcast_to(tolerance.atol, expected.shape)[finite]
    sizes, errors = want / allowed, (actual[finite] - want) / allowed
    weight = float(sizes @ sizes)
    if weight < _LEAST_WEIGHT:
        return None
    factor = float(sizes @ errors) / weight
    limit = _SHARED_ROUNDINGS * precision.epsilon + _CHANCE / math.sqrt(weight)
    return factor if abs(factor) > limit else None
