from conformance.layers.bvlc._neuron import Neuron, affine_sizes, cancellation, diff_size, refuse_zero_factor, single
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Log(Neuron):
    """The logarithm of scale * x + shift to a base."""

    runs_in_place = True

    def set_up(self) -> None:
        param = self.layer.log_param
        log_base = self.log_of_base(param)
        self.require(log_base, "base-one", "there is no logarithm to the base 1")
        self.scale: float = param.scale
        self.shift: float = param.shift
        self.base_scale = single(1 / log_base)
        self.diff_scale = single(self.scale / log_base)

    def check_values(self, call: Call) -> None:
        refuse_zero_factor(self.scale, lambda: call.bottoms[0])

    def gradient_is_defined(self, call: Call) -> bool:
        return bool(self.scale or self.shift)  # Otherwise the BLAS scales 1 / 0 by 0.

    def own_rules(self, x: Array) -> dict[str, object]:
        argument = x * self.scale + self.shift
        return {
            "base": self.layer.log_param.base != -1,
            "scale": self.scale != 1,
            "shift": self.shift,
            "no-clamp": ((argument >= 0) & (argument < 0.01)).any(),
            "negative": (argument < 0).any(),
        }

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # The argument's relative error is an absolute one in its logarithm, and a relative one in the gradient.
        argument, terms = affine_sizes(call.bottoms[0], self.scale, self.shift)
        gain = self.base_scale if output == "tops" else self.diff_scale / argument * diff_size(call, output)
        return cancellation(abs(gain) * terms / argument)
