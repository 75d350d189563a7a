import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding, all_finite
from conformance.schema.blobs import Array
from conformance_forks.senet import FORK


class Axpy(Definition):
    """a * x + y for the bottoms a, x and y, where a has one factor for each channel of each item.

    The Caffe of waifu2x has a copy of this layer, which takes the same shapes and gives the same answers.
    """

    fork = FORK
    bottom_range = (3, 3)

    def set_up(self) -> None:
        a, x, y = self.shapes
        self.require(min(len(a), len(x)) >= 2, "layer.axis-range", f"both {a} and {x} need an axis of channels")
        fits = a[:2] == x[:2] and (len(a) != 4 or a[2:] == (1, 1))
        self.require(fits, "factor-shape", f"the first bottom must be {x[:2]} or {(*x[:2], 1, 1)}, not {a}")
        self.require(x == y, "same-shapes", f"the second and third bottoms have the shapes {x} and {y}")
        self.legacy_shape(x)
        self.planes = x[0] * x[1]
        self.has_spare_factors = math.prod(a) > self.planes
        self.top_shapes = [x]

    def _zero_meets_non_finite(self, call: Call, values: Array) -> bool:
        zeros = call.bottoms[0].ravel()[: self.planes] == 0
        return not np.isfinite(values.reshape(self.planes, -1)[zeros]).all()

    def check_values(self, call: Call) -> None:
        if self._zero_meets_non_finite(call, call.bottoms[1]):
            raise Undefined("a factor of 0 times NaN or infinity is 0 or NaN, depending on Caffe's BLAS")

    def gradient_is_defined(self, call: Call) -> bool:
        if self.has_spare_factors:  # Backward sums a plane for each of them, beyond the end of x.
            return False
        return not (call.top_diffs and self._zero_meets_non_finite(call, call.top_diffs[0]))

    def rules_in_play(self, call: Call) -> Iterator[str]:
        a, x, _ = self.shapes
        if x[0] > 1:
            yield "per-item"
        if len(a) == 2:
            yield "matrix-of-factors"
        if len(a) not in (2, 4) or len(x) != 4:
            yield "other-ranks"
        if self.has_spare_factors:
            yield "spare-factors"
        if not all_finite(*call.bottoms, *(call.top_diffs or ())):
            yield "non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if output == "tops":  # The product may cancel y.
            return Rounding(size=np.abs(call.bottoms[2]), size_steps=4)
        if index > 0 or call.top_diffs is None:
            return Rounding()
        # A factor's gradient sums a plane. No partial sum exceeds the sum of the magnitudes, whose steps are counted
        # here in the typical size of such a sum.
        terms = np.abs(call.top_diffs[0] * call.bottoms[1]).reshape(self.planes, -1)
        count, total = terms.shape[1], terms.sum(1, np.float64).reshape(self.shapes[0])
        return Rounding(16 + count / 4, total / math.sqrt(count), 16 * math.sqrt(count))
