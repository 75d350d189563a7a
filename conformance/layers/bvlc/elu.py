import numpy as np

from conformance.layers.bvlc._neuron import Neuron, cancellation, diff_size
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class ELU(Neuron):
    """max(x, 0) + alpha * (exp(min(x, 0)) - 1)."""

    runs_in_place = True
    backward_reads = ("signs", "top times diff")

    def set_up(self) -> None:
        self.alpha: float = self.layer.elu_param.alpha
        self.backward_runs_in_place = self.keeps_signs = self.alpha >= 0

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"alpha": self.alpha != 1, "gradient-at-zero": (x == 0).any(), "large-values": (abs(x) > 80).any()}

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # exp(x) - 1 cancels near zero, and the gradient's alpha + y far below it.
        return cancellation(np.where(call.bottoms[0] < 0, abs(self.alpha), 0) * diff_size(call, output))
