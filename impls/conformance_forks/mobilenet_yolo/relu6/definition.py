from collections.abc import Iterator

import numpy as np

from conformance.layers.definition import Call, Definition
from conformance_forks.mobilenet_yolo import FORK


class ReLU6(Definition):
    """min(max(x, 0) + negative_slope * min(x, 0), 6)."""

    fork = FORK
    runs_in_place = True
    is_fusible = True
    saturates = True

    def set_up(self) -> None:
        self.slope: float = self.layer.relu6_param.negative_slope
        self.backward_runs_in_place = self.keeps_signs = self.slope >= 0
        if self.is_in_place:
            self.backward_reads = ("top times diff",)  # It keeps no copy of its bottom.

    def is_derivative(self, call: Call) -> bool:
        return self.slope >= 0  # Otherwise the top of a negative value can reach the cap, and keeps its gradient.

    def rules_in_play(self, call: Call) -> Iterator[str]:
        x = call.bottoms[0]
        in_play = {
            "cap": (x > 6).any(),
            "negative-slope": self.slope != 0,
            "own-param": self.layer.relu_param.negative_slope != 0,
            "gradient-at-bounds": ((x == 0) | (x == 6)).any(),
            "non-finite": not np.isfinite(x).all(),
            "layer.any-rank": not 1 <= x.ndim <= 4,
            "layer.non-finite-diffs": call.top_diffs and not np.isfinite(call.top_diffs[0]).all(),
        }
        return (rule for rule, holds in in_play.items() if holds)
