from typing import Any

from conformance.layers.bvlc._operand import Aligned
from conformance.layers.bvlc._products import BIAS_RECIPE
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding


class Bias(Aligned):
    """The first bottom plus a bias."""

    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ()
    is_fusible = True

    def set_up(self) -> None:
        param = self.layer.bias_param
        is_learned = len(self.shapes) == 1
        self.set_up_operand(param, [param.filler] if is_learned else [])

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [BIAS_RECIPE] * len(self.blob_shapes)

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops" or (output, index) == ("bottom_diffs", 0):
            return Rounding()
        return self.operand_diff_rounding(call.top_diffs[0])
