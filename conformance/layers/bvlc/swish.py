import numpy as np

from conformance.layers.bvlc._neuron import Neuron, cancellation, diff_size, refuse_zero_factor
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Swish(Neuron):
    """x * sigmoid(beta * x)."""

    master_only = True
    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ("top times diff",)
    keeps_signs = True

    def set_up(self) -> None:
        self.beta: float = self.layer.swish_param.beta

    def check_values(self, call: Call) -> None:
        refuse_zero_factor(self.beta, lambda: call.bottoms[0])

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"beta": self.beta != 1, "saturation": (np.abs(self.beta * x) > 8).any()}

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # The sigmoid's error is absolute. The top multiplies it by x, and the gradient by up to 1 + beta * x.
        size = np.abs(call.bottoms[0])
        return cancellation(size if output == "tops" else (1 + abs(self.beta) * size) * diff_size(call, output))
