import numpy as np

from conformance.layers.bvlc._neuron import (
    FLUSHED,
    Neuron,
    affine_sizes,
    cancellation,
    diff_size,
    refuse_zero_factor,
    single,
)
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Exp(Neuron):
    """base ^ (scale * x + shift), computed as exp(inner_scale * x) * outer_scale."""

    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ("top times diff",)

    def set_up(self) -> None:
        self.param = param = self.layer.exp_param
        self.log_base = self.log_of_base(param)
        self.inner_scale = single(self.log_base * param.scale)
        with np.errstate(all="ignore"):
            self.outer_scale = single(np.power(np.e if param.base == -1 else param.base, param.shift))

    def check_values(self, call: Call) -> None:
        refuse_zero_factor(self.inner_scale, lambda: call.bottoms[0])
        refuse_zero_factor(self.outer_scale, lambda: np.exp(call.bottoms[0] * self.inner_scale))

    def gradient_is_defined(self, call: Call) -> bool:
        # The last step scales top * diff through the BLAS.
        finite = np.isfinite(self.outer_scale) and np.isfinite(call.top_diffs or ()).all()
        return bool(self.inner_scale or finite)

    def own_rules(self, x: Array) -> dict[str, object]:
        exponents = np.abs(x * self.inner_scale) + abs(self.param.shift * self.log_base)
        extreme = (np.isfinite(exponents) & (exponents > 80)).any()
        return {
            "base": self.param.base != -1,
            "scale": self.param.scale != 1,
            "shift": self.param.shift,
            "overflow": extreme,
            "separate-shift": extreme and self.param.shift,
        }

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # An error in the exponent is a relative one in the top, and the first factor may underflow alone.
        _, terms = affine_sizes(call.bottoms[0], self.inner_scale, self.param.shift * self.log_base)
        size = answer.tops[0] * terms + FLUSHED * max(self.outer_scale, 1)
        return cancellation(size if output == "tops" else size * abs(self.inner_scale) * diff_size(call, output))
