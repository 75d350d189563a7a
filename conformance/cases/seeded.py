"""Random values that are the same on every machine and NumPy version.

NumPy promises that only of a bit generator's raw stream, so everything else is exact integer arithmetic
followed by correctly rounded float64 operations. No logarithm or cosine is involved.
"""

import hashlib
from collections.abc import Callable

import numpy as np

from conformance.schema.blobs import Array

_CHUNK = 1 << 14


class Stream:
    """A sequence of random numbers that depends only on the text of its seed."""

    def __init__(self, seed: str) -> None:
        digest = hashlib.sha256(seed.encode(errors="replace")).digest()
        self.bits = np.random.PCG64(int.from_bytes(digest[:8], "little"))

    def words(self, rows: int, count: int) -> Array:
        """A (rows, count) array of 32-bit words. `rows` is even."""
        return self.bits.random_raw(rows * count // 2).astype("<u8", copy=False).view("<u4").reshape(rows, count)

    def uniform(self, count: int) -> Array:
        """Values in [0, 1), from the top 53 bits of each 64-bit word."""
        return (self.bits.random_raw(count) >> np.uint64(11)) * 2.0**-53

    def normal(self, count: int) -> Array:
        """Mean 0 and deviation 1: the sum of twelve uniform values, less 6."""
        return self.words(12, count).sum(0, np.int64) * 2.0**-32 - 6

    def below(self, limit: int, count: int) -> Array:
        """Whole numbers in [0, limit)."""
        return (self.uniform(count) * limit).astype(np.intp)


def in_chunks(count: int, draw: Callable[[int], Array]) -> Array:
    """`count` float32 values, drawn a few at a time so that no larger array is ever held."""
    values = np.empty(count, np.float32)
    for start in range(0, count, _CHUNK):
        values[start : start + _CHUNK] = draw(min(_CHUNK, count - start))
    return values
