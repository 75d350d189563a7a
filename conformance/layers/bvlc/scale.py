from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._operand import Aligned
from conformance.layers.bvlc._products import BIAS_RECIPE, magnitudes
from conformance.layers.definition import Call, Outputs
from conformance.layers.fillers import filler_or_constant
from conformance.layers.tolerance import Rounding, all_finite
from conformance.schema.blobs import Array


class Scale(Aligned):
    """The first bottom times a factor, plus an optional learned bias of the factor's shape."""

    runs_in_place = True
    backward_runs_in_place = True
    stopped_diff = "scratch"
    is_fusible = True

    def set_up(self) -> None:
        param = self.layer.scale_param
        self.bias_term = param.bias_term
        self._learns_factor = len(self.shapes) == 1
        fillers = [filler_or_constant(param, 1)] if self._learns_factor else []
        if self.bias_term:
            fillers.append(param.bias_filler)
        self.set_up_operand(param, fillers)

    def blob_recipes(self) -> list[dict[str, Any]]:
        recipes: list[dict[str, Any]] = []
        if self._learns_factor:
            recipes.append({"uniform": {"min": 0.5, "max": 1.25}})
        if self.bias_term:
            recipes.append(BIAS_RECIPE)
        return recipes

    def _zero_meets_non_finite(self, call: Call, values: Array) -> bool:
        factor = call.blobs[0] if self._learns_factor else call.bottoms[1]
        zeros = np.ravel(factor == 0)
        return bool(zeros.any()) and not all_finite(values.reshape(self.folded)[:, zeros])

    def check_values(self, call: Call) -> None:
        if self._zero_meets_non_finite(call, call.bottoms[0]):
            raise Undefined("a factor of 0 times NaN or infinity is 0 or NaN, depending on Caffe's BLAS")

    def gradient_is_defined(self, call: Call) -> bool:
        return not (call.top_diffs and self._zero_meets_non_finite(call, call.top_diffs[0]))

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if self.bias_term:
            yield "bias"
            if not self._learns_factor:
                yield "bias-is-only-blob"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops":  # The product may cancel the bias.
            return Rounding(size=magnitudes(call.blobs[-1]).reshape(self.aligned) if self.bias_term else 0)
        if (output, index) == ("bottom_diffs", 0):
            return Rounding()
        is_bias = self.bias_term and (output, index) == ("blob_diffs", len(self.blob_shapes) - 1)
        return self.operand_diff_rounding(call.top_diffs[0] if is_bias else call.top_diffs[0] * call.bottoms[0])
