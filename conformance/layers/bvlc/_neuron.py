"""What the element-wise layers share."""

from collections.abc import Callable, Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition
from conformance.layers.tolerance import FLT_EPSILON, FLT_MIN, Rounding, all_finite
from conformance.schema import Message
from conformance.schema.blobs import Array

FLUSHED = FLT_MIN / FLT_EPSILON  # As a size: allows for a value below FLT_MIN that a port flushes to zero.


class Neuron(Definition):
    """A layer that maps each value on its own."""

    def rules_in_play(self, call: Call) -> Iterator[str]:
        x = call.bottoms[0]
        if not 1 <= x.ndim <= 4:
            yield "layer.any-rank"
        if call.top_diffs and not np.isfinite(call.top_diffs[0]).all():
            yield "layer.non-finite-diffs"
        if not all_finite(x, *call.blobs):
            yield from self.non_finite_rules(x)
        yield from (rule for rule, in_play in self.own_rules(x).items() if in_play)

    def non_finite_rules(self, x: Array) -> list[str]:
        """The rules in play when the bottom or a blob holds NaN or an infinity."""
        return ["non-finite"]

    def own_rules(self, x: Array) -> dict[str, object]:
        """Each of the layer's other rules, and whether it is in play on this bottom."""
        return {}

    def log_of_base(self, param: Message) -> float:
        """The natural logarithm of the `base` of Exp or Log."""
        if param.base == -1:
            return 1.0
        message = f"base must be positive and finite, or -1 for e, not {param.base:g}"
        self.require(0 < param.base < np.inf, "bad-base", message)
        return single(np.log(param.base))


def single(value: float) -> float:
    """A constant as Caffe holds it, in float32."""
    with np.errstate(over="ignore"):
        return float(np.float32(value))


def refuse_zero_factor(factor: float, values: Callable[[], Array]) -> None:
    """Caffe scales through the BLAS, where 0 times NaN or infinity is 0 or NaN, depending on its version."""
    with np.errstate(all="ignore"):
        if factor == 0 and not np.isfinite(values()).all():
            raise Undefined("a factor of 0 meets NaN or infinity, and the product depends on the BLAS")


def diff_size(call: Call, output: str) -> Array | float:
    """What an error in a value or a slope is multiplied by on its way to the output."""
    return np.abs(call.top_diffs[0]) if call.top_diffs and output != "tops" else 1.0


def cancellation(size: Array | float) -> Rounding:
    """The rounding in a short formula whose terms have this size: a step for each of up to four operations."""
    return Rounding(size=size, size_steps=4)


def affine_sizes(x: Array, scale: float, shift: float) -> tuple[Array, Array]:
    """The size of scale * x + shift, at least its own rounding error, and the size of its two terms."""
    scaled = x.astype(np.float64) * scale
    terms = np.abs(scaled) + abs(shift)
    return np.maximum(np.abs(scaled + shift), terms * FLT_EPSILON), terms
