import math

from conformance.layers.bvlc._neuron import Neuron
from conformance.layers.definition import Call
from conformance.schema.blobs import Array


class Clip(Neuron):
    """max(min, min(x, max))."""

    master_only = True
    runs_in_place = True
    is_fusible = True

    def set_up(self) -> None:
        self.min: float = self.layer.clip_param.min
        self.max: float = self.layer.clip_param.max
        # The upper bound that takes effect in the top: `min` is applied last, and a NaN `max` cuts nothing.
        self.ceiling = math.inf if math.isnan(self.max) else max(self.min, self.max)

    def is_derivative(self, call: Call) -> bool:
        return self.min != self.max  # The top is then constant, yet the gradient passes at that one value.

    def own_rules(self, x: Array) -> dict[str, object]:
        return {
            "gradient-at-bounds": ((x == self.min) | (x == self.max)).any(),
            "crossed-bounds": self.min > self.max,
            "default-bounds": not self.layer.HasField("clip_param"),
        }
