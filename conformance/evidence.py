"""Small excerpts of tensors, kept in the results so that a failure can be read without running it again."""

import math
from typing import Any

import numpy as np

from conformance.backend import Array

WINDOW = 48


def number(value: Any) -> float | str:
    """A float32 for JSON, which has no NaN or infinity: the shortest decimal, or "nan", "inf" or "-inf"."""
    with np.errstate(over="ignore"):
        text = str(np.float32(value))
    return float(text) if math.isfinite(float(text)) else text


def excerpt(name: str, tensor: Array) -> dict[str, Any]:
    """A tensor's shape and first values."""
    return {"name": name, "shape": list(tensor.shape), "values": [number(x) for x in tensor.flat[:WINDOW]]}


def evidence(expected: Array, actual: Array, shares: Array) -> dict[str, Any]:
    """The values around the worst one, and which of them differ."""
    start = max(0, min(int(shares.argmax()) - WINDOW // 2, shares.size - WINDOW))
    window = slice(start, start + WINDOW)
    return {
        "start": start,
        "expected": [number(x) for x in expected.flat[window]],
        "actual": [number(x) for x in actual.flat[window]],
        "differs": np.flatnonzero(shares.flat[window] > 1).tolist(),
    }
