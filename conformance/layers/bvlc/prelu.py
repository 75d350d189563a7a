import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.layers.bvlc._neuron import Neuron
from conformance.layers.definition import Call, Outputs
from conformance.layers.fillers import check_filler, filler_or_constant
from conformance.layers.tolerance import Rounding, sum_rounding
from conformance.schema.blobs import Array


class PReLU(Neuron):
    """ReLU with a learned negative slope for each channel, or one for all."""

    runs_in_place = True
    backward_runs_in_place = True

    def set_up(self) -> None:
        shape = self.shapes[0]
        self.require(len(shape) >= 2, "two-axes", f"the bottom needs at least two axes, and has the shape {shape}")
        channels = self.legacy_shape(shape)[1]
        self.shared: bool = self.layer.prelu_param.channel_shared
        self.blob_shapes = [() if self.shared else (channels,)]
        check_filler(self, filler_or_constant(self.layer.prelu_param, 0.25), self.blob_shapes[0])
        self.slope_shape = () if self.shared else (channels,) + (1,) * (len(shape) - 2)  # Broadcasts to the bottom.
        self.summed_axes = tuple(axis for axis in range(len(shape)) if self.shared or axis != 1)

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [{"uniform": {"min": 0.05, "max": 0.45}}]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if ((call.blobs[0] < 0) | (call.blobs[0] > 1)).any():
            yield "any-slope"

    def own_rules(self, x: Array) -> dict[str, object]:
        return {
            "channel-shared": self.shared,
            "channel-axis": x.ndim > 2 and not self.shared,
            "slope-gradient": x.size > math.prod(self.blob_shapes[0]),
            "gradient-at-zero": (x == 0).any(),
        }

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output != "blob_diffs":
            return Rounding()
        x = call.bottoms[0]
        return sum_rounding(x.size // call.blobs[0].size, np.minimum(x, 0) * call.top_diffs[0])
