"""Small excerpts of tensors, kept in the results so that a failure can be read without running it again."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from conformance.results import Evidence, Excerpt, HeatMap
from conformance.schema.blobs import Array

WINDOW = 48
HEAT_MAP_SIDE = 32
# Shares of the tolerance. An error's level, from 0 to 9, is the number of these that it exceeds.
LEVELS = (0.01, 0.1, 1.0, 10.0, 100.0, 1e3, 1e4, 1e5, float(np.finfo(np.float32).max))


def number(value: Any) -> float | str:
    """A float32 for JSON, which has no NaN or infinity: the shortest decimal, or "nan", "inf" or "-inf"."""
    with np.errstate(over="ignore"):
        text = str(np.float32(value))
    return float(text) if math.isfinite(float(text)) else text


def excerpt(name: str, tensor: Array) -> Excerpt:
    """A tensor's shape and first values."""
    return {"name": name, "shape": list(tensor.shape), "values": [number(x) for x in tensor.flat[:WINDOW]]}


def evidence(expected: Array, actual: Array, shares: Array) -> Evidence:
    """The values around the worst one and which of them differ; for a larger tensor, also where and how much."""
    start = max(0, min(int(shares.argmax()) - WINDOW // 2, shares.size - WINDOW))
    window = slice(start, start + WINDOW)
    values: Evidence = {
        "start": start,
        "expected": [number(x) for x in expected.flat[window]],
        "actual": [number(x) for x in actual.flat[window]],
        "differs": np.flatnonzero(shares.flat[window] > 1).tolist(),
    }
    if shares.size > WINDOW:
        values["histogram"], values["heat_maps"] = _histogram(shares), _heat_maps(shares)
    return values


def _histogram(shares: Array) -> list[int]:
    """How many values have each level."""
    above = [shares.size, *(int(np.count_nonzero(shares > level)) for level in LEVELS), 0]
    return [these - higher for these, higher in pairwise(above)]


def _heat_maps(shares: Array) -> list[HeatMap]:
    """A map for each pair of axes, from the last: of an image, height by width and then batch by channel."""
    axes = [axis for axis, length in enumerate(shares.shape) if length > 1]
    return [_heat_map(shares, axes[max(end - 2, 0) : end]) for end in range(len(axes), 0, -2)[:3]]


def _heat_map(shares: Array, axes: list[int]) -> HeatMap:
    """One digit for each block of indices: the worst level in it, over all the other axes."""
    others = tuple(axis for axis in range(shares.ndim) if axis not in axes)
    plane = shares.max(axis=others) if others else shares
    block = [-(-length // HEAT_MAP_SIDE) for length in plane.shape]
    for axis, step in enumerate(block):
        plane = np.maximum.reduceat(plane, np.arange(0, plane.shape[axis], step), axis)
    levels = sum(plane > level for level in LEVELS)
    return {"axes": axes, "block": block, "rows": ["".join(map(str, row)) for row in np.atleast_2d(levels).tolist()]}
