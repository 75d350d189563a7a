import numpy as np

from conformance.layers.bvlc._neuron import Neuron, cancellation, diff_size
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Sigmoid(Neuron):
    """1 / (1 + exp(-x))."""

    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ("top times diff",)
    is_fusible = True
    saturates = True

    def set_up(self) -> None:
        self.read_engine(self.layer.sigmoid_param)

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"saturation": (np.abs(x) > 8).any()}

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # Caffe's 0.5 * tanh(x / 2) + 0.5 cancels at the low end, and the gradient's 1 - y at the high end.
        return cancellation(diff_size(call, output))
