import math
from collections.abc import Iterator

from conformance.layers.bvlc._neuron import Neuron
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array


class Dropout(Neuron):
    """The identity in TEST. In TRAIN, drops values at random and scales up the rest."""

    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ()
    keeps_signs = True
    is_fusible = True
    may_be_random = True

    def set_up(self) -> None:
        self.ratio: float = self.layer.dropout_param.dropout_ratio
        kept = 1 - self.ratio if self.phase == "TRAIN" else 1
        self.require(0 <= kept <= 1, "ratio-range", f"dropout_ratio must lie between 0 and 1, not {self.ratio:g}")
        self.only_gates = kept == 1
        self.is_random = 0 < kept < 1
        self.factor = 1 / kept if kept else math.nan  # Of the values that are kept. With none, 0 times infinity.

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if self.is_random:
            yield from ("scale", "rate", "independent", "same-mask")
            if not call.bottoms[0].all():
                yield "mask-at-zero"

    def non_finite_rules(self, x: Array) -> list[str]:
        return ["dropped-non-finite" if self.is_random else "non-finite"]

    def own_rules(self, x: Array) -> dict[str, object]:
        return {
            "own-phase": self.layer.HasField("phase"),
            "keep-all": self.phase == "TRAIN" and self.factor == 1,
            "drop-all": math.isnan(self.factor),
            "unchecked-ratio": self.phase == "TEST" and not 0 < self.ratio < 1,
        }

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        """A port may hold the ratio as a decimal, and Caffe's float32 error in it grows in 1 - ratio."""
        return Rounding(16 + self.factor / 2) if self.is_random else Rounding()
