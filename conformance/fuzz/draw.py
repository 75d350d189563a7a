"""The choices that a layer's `draw_case` makes. Each shrinks towards its first or smallest option."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
from hypothesis import strategies as st

from conformance.cases.seeded import Stream
from conformance.schema.blobs import Array, Shape

T = TypeVar("T")

# A small tensor is one draw of bytes, each an index into a table. Ties are common among the whole numbers, and
# sums and products of the sixteenths are exact, so a kink is hit squarely or not at all.
_ZIGZAG = np.array([(i + 1) // 2 * (1 if i % 2 else -1) for i in range(256)], np.float64)  # 0, 1, -1, 2, -2, ...
_WHOLE = np.resize([0, 1, 2, -1, 1, 0, 3, -2], 256)
_SIXTEENTHS = np.resize(_ZIGZAG[:129], 256) / 16
_DECIMALS = np.round(_ZIGZAG * 0.0237, 3)
EDGES = (-0.0, 1e-8, -1e-8, 1e-30, 20.0, -20.0, 50.0, -50.0, 100.0, -100.0, 1000.0, -1000.0, 1.0000001)
NON_FINITE = (math.inf, -math.inf, math.nan)

_GROWTH = 1024  # How many times as large all the grown sizes together may make a case.
_CEILINGS = (0, 0, 0, 20, 40, 40, 80, 300, 5000)  # For one size. Most blocks of real kernels are short.


@cache
def _bytes(count: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=count, max_size=count)


@cache
def _integers(low: int, high: int) -> st.SearchStrategy[int]:
    return st.integers(low, high)


class Choice(NamedTuple):
    """One whole number that was drawn, and the least that it could have been."""

    value: int
    low: int
    is_size: bool


class Draw:
    """Makes the random choices for one case through Hypothesis, which can then replay and simplify them.

    In a `large` case, sizes grow past the vectors, tiles and blocks of optimised kernels, and tensors come from a seed.
    Such a case follows from its `choices` alone, of which the seed is the first.
    """

    def __init__(self, draw: Callable[[Any], Any], revision: str, large: bool = False) -> None:
        self._draw, self.revision, self.large = draw, revision, large
        self.choices: list[Choice] = []
        self._growth_left = float(_GROWTH)
        self._stream = Stream(str(self.integer(0, 0xFFFF))) if large else None

    def _next(self, low: int, high: int) -> int:
        return int(self._draw(_integers(low, high))) if high > low else low

    def integer(self, low: int, high: int, is_size: bool = False) -> int:
        """From `low` to `high`, both included."""
        self.choices.append(Choice(self._next(low, high), low, is_size))
        return self.choices[-1].value

    def choice(self, *options: T) -> T:
        return options[self.integer(0, len(options) - 1)]

    def chance(self, one_in: int = 2) -> bool:
        return self.integer(1, one_in) == one_in

    def rarely(self) -> bool:
        """Whether to make a choice that Caffe is likely to reject. It is rare, so that most cases have an answer."""
        return self.chance(30)

    def rarely_one_more(self, number: int) -> int:
        """The number that fits the rest of the case, or rarely one more."""
        return number + 1 if self.rarely() else number

    def maybe(self, *options: T) -> T | None:
        """One of the options or, half of the time, None, which leaves a field absent."""
        return self.choice(*options) if self.chance() else None

    def grown(self, size: int, most: int = _CEILINGS[-1]) -> int:
        """The size itself or, often in a large case, a greater one up to `most`, perhaps a multiple of 4, 8 or 16."""
        if not self.large or size < 1:
            return size
        limit = min(most, int(size * self._growth_left))
        ceiling = min(self.choice(*_CEILINGS), limit)
        greater = self.integer(size, ceiling, is_size=True)
        multiple = self.choice(1, 1, 1, 4, 8, 16)
        if greater > size:
            greater = min(math.ceil(greater / multiple) * multiple, limit)
        self._growth_left /= greater / size
        return greater

    def shape(self, min_rank: int = 1, max_rank: int = 5, max_size: int = 4, max_values: int = 200) -> Shape:
        """A shape within these limits, which its axes may then outgrow in a large case."""
        return tuple(map(self.grown, self.small_shape(min_rank, max_rank, max_size, max_values)))

    def small_shape(self, min_rank: int = 1, max_rank: int = 5, max_size: int = 4, max_values: int = 200) -> Shape:
        sizes: list[int] = []
        for _ in range(self.integer(min_rank, max_rank)):
            sizes.append(self.integer(1, min(max_size, max_values // math.prod(sizes))))
        return tuple(sizes)

    def axis(self, rank: int) -> int:
        """An axis of a blob with `rank` axes, counted from either end, and rarely one that it lacks."""
        if not rank or self.rarely():
            return self.choice(rank, -rank - 1)
        axis = self.integer(0, rank - 1)
        return axis - rank if self.chance(3) else axis

    def pick(self, shape: Shape, options: Any) -> Array:
        """A tensor of values from a list, of which a small case reaches the first 256."""
        if self._stream:
            indices = self._stream.below(len(options), math.prod(shape))
        else:
            indices = np.frombuffer(self._draw(_bytes(math.prod(shape))), np.uint8).astype(np.intp)
        return np.asarray(options, np.float32)[indices % len(options)].reshape(shape)

    def tensor(self, shape: Shape, edges: tuple[float, ...] = EDGES, exact: bool = False) -> Array:
        """Values within 4 of zero, and in one tensor out of five a few of `edges`, such as `EDGES + NON_FINITE`.

        With `exact` the ordinary ones are multiples of 1/16.
        """
        values = self.pick(shape, self.choice(_WHOLE, _SIXTEENTHS, _SIXTEENTHS if exact else _DECIMALS))
        if edges and values.size and self.chance(5):
            values = np.array(values)
            for _ in range(self.integer(1, 3)):
                values.flat[self.integer(0, values.size - 1)] = self.choice(*edges)
        return np.asarray(values)

    def labels(self, shape: Shape, classes: int, ignore: int | None = None) -> Array:
        """Class indices with `ignore` among them, sometimes with fractions that Caffe truncates."""
        options = list(range(classes if self.large else min(classes, 128)))
        if ignore is not None:
            options = [ignore] if self.chance(12) else options + [ignore] * max(1, len(options) // 3)
        labels = self.pick(shape, options)
        if self.chance(6):
            labels = labels + np.copysign(self.pick(shape, [0, 0.5, 0.875]), labels)
        return np.asarray(labels, np.float32)


class Replay(Draw):
    """Draws a large case from given numbers. One that does not fit its choice is brought into range."""

    def __init__(self, values: Iterable[int], revision: str) -> None:
        self._values = iter(values)
        super().__init__(lambda strategy: None, revision, large=True)

    def _next(self, low: int, high: int) -> int:
        return max(low, min(next(self._values, low), high))
