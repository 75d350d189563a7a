"""How far a faithful port may be from Caffe. docs/tolerance.md gives the reasons."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.schema.blobs import Array

FLT_EPSILON = 2.0**-23
FLT_MIN = 2.0**-126
FLT_MAX = float(np.finfo(np.float32).max)
CEILING = 4e-4  # No length of sum earns a 32- or 64-bit port more, so one part in a thousand always fails.


@dataclass(frozen=True)
class Rounding:
    """The rounding in one tensor: `steps` units in the last place of each value, plus `size_steps` of `size`.

    `size` is the magnitude of the terms that may cancel in a value: a number, or an array that
    broadcasts to the tensor. A sum of n terms can drift by n / 4 steps.
    """

    steps: float = 16
    size: Any = 0.0
    size_steps: float = 16
    drift: float = 0.0  # A relative error that only Caffe's own float32 counters make.

    @property
    def caffe_drift(self) -> float:
        """How far Caffe's long float32 sums may be from the exact value, if further than a port may be."""
        bound = max(self.drift, self.steps * FLT_EPSILON)
        return bound if bound > CEILING else 0.0


def all_finite(*tensors: Array) -> bool:
    """Whether none of the tensors holds NaN or an infinity."""
    return all(np.isfinite(tensor).all() for tensor in tensors)


def largest(values: Array) -> float:
    """The largest finite magnitude, or 0."""
    extreme = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    return extreme if math.isfinite(extreme) else float(np.abs(values[np.isfinite(values)]).max(initial=0))


def _root_mean_square(values: Array, peak: float) -> float:
    scaled = np.nan_to_num(values.ravel()[:: max(1, values.size >> 16) | 1] / peak, posinf=0, neginf=0)
    return peak * math.sqrt(float(scaled @ scaled) / scaled.size)


def sum_rounding(terms: int, *factors: Array, plus: Any = 0.0) -> Rounding:
    """The rounding in sums of `terms` products, each of one value from every factor, added to `plus`.

    The signs may be mixed, so the error follows the size of the terms and not of the result.
    """
    peaks = [largest(factor) for factor in factors]
    size = math.prod(peaks)
    if size and terms > 1:
        typical = math.prod(_root_mean_square(factor, peak) for factor, peak in zip(factors, peaks))
        size = max(size, math.sqrt(terms) * typical)
    return Rounding(16 + terms / 4, size + np.abs(plus), 16 + 4 * math.sqrt(terms))


@dataclass(frozen=True)
class Precision:
    """A floating-point format that a backend computes in."""

    name: str
    epsilon: float
    smallest: float  # Below this, values may be flushed to zero.
    largest: float

    @property
    def is_narrow(self) -> bool:
        return self.epsilon > FLT_EPSILON

    def relative(self, steps: float) -> float:
        """The relative error allowed after some roundings, half of which are Caffe's own in float32."""
        wide = min(steps * (FLT_EPSILON + min(self.epsilon, FLT_EPSILON)) / 2, CEILING)
        if not self.is_narrow:
            return wide
        return wide + self.epsilon * min(2 + math.sqrt(steps), 16)

    def round(self, values: Array) -> Array:
        """Float32 values as they are after a cast to this format and back."""
        if self.name == "float16":
            return values.astype(np.float16).astype(np.float32)
        if self.name == "bfloat16":
            bits = values.view(np.uint32)
            nearest = np.asarray((bits + (0x7FFF + ((bits >> 16) & 1))) & 0xFFFF0000, np.uint32)
            return np.where(np.isnan(values), values, nearest.view(np.float32))
        return values


PRECISIONS = {
    precision.name: precision
    for precision in (
        Precision("float16", 2.0**-10, 2.0**-24, 65504.0),
        Precision("bfloat16", 2.0**-7, FLT_MIN, 3.3895e38),
        Precision("float32", FLT_EPSILON, FLT_MIN, FLT_MAX),
        Precision("float64", 2.0**-52, FLT_MIN, FLT_MAX),
    )
}


@dataclass(frozen=True)
class Tolerance:
    """A value may be off by `rtol` times its expected magnitude plus `atol`, a number or an array."""

    rtol: float = 0.0
    atol: Any = 0.0

    @classmethod
    def of(cls, rounding: Rounding, precision: Precision, expected: Array) -> "Tolerance":
        size = np.where(np.isfinite(rounding.size), rounding.size, 0.0)
        floor = 4 * precision.smallest
        if precision.is_narrow:  # A 16-bit port keeps no digits in values far below a tensor's largest.
            floor += precision.epsilon**2 * largest(expected)
        return cls(precision.relative(rounding.steps), precision.relative(rounding.size_steps) * size + floor)
