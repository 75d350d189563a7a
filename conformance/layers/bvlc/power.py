import numpy as np

from conformance.layers.bvlc._neuron import FLUSHED, Neuron, affine_sizes, cancellation, diff_size, single
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Power(Neuron):
    """(scale * x + shift) ^ power."""

    runs_in_place = True
    is_fusible = True

    def set_up(self) -> None:
        param = self.layer.power_param
        self.power: float = param.power
        self.scale: float = param.scale
        self.shift: float = param.shift
        self.diff_scale = single(self.power * self.scale)
        self.is_constant = self.diff_scale == 0  # The bottom and the top diff are then never read.
        self.backward_reads = {1.0: (), 2.0: ("bottoms",)}.get(self.power, ("bottoms", "top times diff"))

    def own_rules(self, x: Array) -> dict[str, object]:
        base = x * self.scale + self.shift
        curved = self.power != 1 and not self.is_constant
        return {
            "power": self.power != 1,
            "scale": self.scale != 1,
            "shift": self.shift,
            "order": [self.power != 1, self.scale != 1, self.shift != 0].count(True) > 1,
            "constant": self.is_constant,
            "negative-base": curved and (base < 0).any(),
            "zero-base": curved and self.power < 1 and (base == 0).any(),
            "gradient-at-zero": curved and (base == 0).any(),
        }

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if self.is_constant:
            return Rounding()
        base, terms = affine_sizes(call.bottoms[0], self.scale, self.shift)
        # The power multiplies the relative error of the base, and that of its logarithm in exp(power * log(base)).
        exponent = self.power if output == "tops" else self.power - 1
        size = base**exponent * (abs(exponent) * terms / base + np.abs(self.power * np.log(base)))
        if output == "tops":
            return cancellation(size)
        # The gradient divides the top, which may have underflowed, by the base.
        return cancellation((size + FLUSHED / base) * abs(self.diff_scale) * diff_size(call, output))
