import numpy as np

from conformance.layers.bvlc._neuron import Neuron
from conformance.schema.blobs import Array


class Threshold(Neuron):
    """1 above the threshold, else 0."""

    has_backward = False
    runs_in_place = True
    saturates = True

    def set_up(self) -> None:
        self.threshold: float = self.layer.threshold_param.threshold

    def own_rules(self, x: Array) -> dict[str, object]:
        return {"threshold": self.threshold, "strict": np.isclose(x, self.threshold, 1e-6, 1e-6).any()}
