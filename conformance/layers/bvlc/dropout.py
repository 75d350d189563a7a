import math

from conformance.errors import Undefined
from conformance.layers.bvlc._neuron import Neuron
from conformance.layers.definition import Call
from conformance.schema.blobs import Array


class Dropout(Neuron):
    """The identity in TEST. In TRAIN, drops values at random and scales up the rest."""

    runs_in_place = True
    is_fusible = True

    def set_up(self) -> None:
        self.ratio: float = self.layer.dropout_param.dropout_ratio
        kept = 1 - self.ratio if self.phase == "TRAIN" else 1
        self.require(0 <= kept <= 1, "ratio-range", f"dropout_ratio must lie between 0 and 1, not {self.ratio:g}")
        self.is_random = 0 < kept < 1
        self.factor = 1.0 if kept else math.nan  # The mask times 1 / (1 - ratio), unless that is random.

    def check_values(self, call: Call) -> None:
        if self.is_random:
            raise Undefined("Dropout in the phase TRAIN is random unless dropout_ratio is 0 or 1")

    def own_rules(self, x: Array) -> dict[str, object]:
        return {
            "own-phase": self.layer.HasField("phase"),
            "keep-all": self.phase == "TRAIN" and self.factor == 1,
            "drop-all": self.factor != 1,
            "unchecked-ratio": self.phase == "TEST" and not 0 < self.ratio < 1,
        }
