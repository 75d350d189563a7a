from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import MANY, Call, Definition, Outputs
from conformance.layers.tolerance import Rounding, all_finite
from conformance.schema import Message, copy_layer, enum_name
from conformance.schema.blobs import Array


class Eltwise(Definition):
    """The weighted sum, the product or the maximum of equally shaped bottoms."""

    bottom_range = (2, MANY)
    runs_in_place = True
    is_fusible = True

    def set_up(self) -> None:
        param, count = self.layer.eltwise_param, len(self.shapes)
        self.operation, self.stable_prod_grad = enum_name(param, "operation"), param.stable_prod_grad
        self.require(len(param.coeff) in (0, count), "coeff-count", f"{len(param.coeff)} coeffs for {count} bottoms")
        self.require(not (param.coeff and self.operation == "PROD"), "product-coeff", "PROD takes no coeff")
        self.require(len(set(self.shapes)) == 1, "same-shapes", f"the bottoms differ in shape: {self.shapes}")
        products = ("bottoms",) if self.stable_prod_grad else ("bottoms", "top times diff")
        self.backward_reads = products if self.operation == "PROD" else ()
        self.coeffs: list[float] = list(param.coeff) or [1.0] * count
        self.precedence = [1, 0, *range(2, count)]  # MAX keeps a bottom unless a later one in this order exceeds it.

    def check_values(self, call: Call) -> None:
        if self._zeroes_non_finite(call.bottoms):
            raise Undefined("a coeff of 0 times NaN or infinity depends on the BLAS")

    def gradient_is_defined(self, call: Call) -> bool:
        return not self._zeroes_non_finite(list(call.top_diffs or ()) * len(self.coeffs))

    def _zeroes_non_finite(self, tensors: Sequence[Array]) -> bool:
        zeroed = (tensor for coeff, tensor in zip(self.coeffs, tensors) if coeff == 0)
        return self.operation == "SUM" and not all_finite(*zeroed)

    def clears_first_bottom(self) -> Message | None:
        if self.operation == "PROD":
            return None
        cleared = copy_layer(self.layer)
        if self.operation == "SUM":
            cleared.eltwise_param.coeff[:] = [0, *self.coeffs[1:]]
        return cleared

    def rules_in_play(self, call: Call) -> Iterator[str]:
        weighted = bool(self.layer.eltwise_param.coeff)
        if not 1 <= len(self.shapes[0]) <= 4:
            yield "layer.any-rank"
        if len(self.shapes) > 2:
            yield "more-bottoms"
        if not all_finite(*call.bottoms):
            yield "max-nan" if self.operation == "MAX" else "non-finite"
        if self.operation == "MAX":
            yield "max"
            if weighted:
                yield "max-ignores-coeff"
            if any((a == b).any() for a, b in combinations(call.bottoms[:16], 2)):
                yield "max-ties"
        elif self.operation == "PROD":
            yield "product"
            if not self.stable_prod_grad:
                yield "unstable-gradient"
            elif not all(bottom.all() for bottom in call.bottoms):
                yield "product-zero"
        elif weighted:
            yield "coeff"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        steps = 16 + len(self.shapes) / 2
        if self.operation == "SUM" and output == "tops":
            return Rounding(steps, sum(np.abs(c * bottom) for c, bottom in zip(self.coeffs, call.bottoms)), steps / 2)
        return Rounding(steps)
