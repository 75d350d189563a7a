import numpy as np

from conformance.layers.bvlc._neuron import Neuron
from conformance.schema.blobs import Array


class ReLU(Neuron):
    """max(x, 0) + negative_slope * min(x, 0)."""

    runs_in_place = True
    backward_reads = ("signs",)
    is_fusible = True

    def set_up(self) -> None:
        self.read_engine(self.layer.relu_param)
        self.slope: float = self.layer.relu_param.negative_slope
        self.backward_runs_in_place = self.keeps_signs = self.slope >= 0
        self.only_gates = self.slope == 0

    def non_finite_rules(self, x: Array) -> list[str]:
        return [rule for rule, test in (("nan", np.isnan), ("infinity", np.isinf)) if test(x).any()]

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"negative-slope": self.slope, "steep-slope": self.slope > 1, "gradient-at-zero": (x == 0).any()}
