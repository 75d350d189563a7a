import math
from collections.abc import Iterator

from conformance.layers.bvlc._windows import Pooler
from conformance.layers.definition import Call
from conformance.schema import enum_name
from conformance.schema.blobs import Shape


class SPP(Pooler):
    """Poolings into 1x1, 2x2, 4x4, ... bins, flattened and joined."""

    def set_up(self) -> None:
        param, plane = self.layer.spp_param, self.plane()
        self.method = enum_name(param, "pool")
        self.require(param.pyramid_height, "no-height", "pyramid_height must be at least 1")
        self.levels = []
        for level in range(param.pyramid_height):  # Ends at the latest where the bins outnumber the cells.
            bins = 2**level
            kernels = [math.ceil(size / bins) for size in plane]
            pads = [(kernel * bins - size + 1) // 2 for kernel, size in zip(kernels, plane)]
            self.levels.append(self.place_windows(kernels, kernels, pads))
        self.refuse_stochastic()
        batch, channels = self.shapes[0][:2]
        features = channels * sum(math.prod(windows.shape) for windows in self.levels)
        self.top_shapes = [(batch, features) if len(self.levels) > 1 else (batch, channels, 1, 1)]

    def window_remainders(self) -> Shape:
        return tuple(side.size % side.count for windows in self.levels for side in windows)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        is_max = self.method == "MAX"
        if not is_max:
            yield "average"
        if len(self.levels) == 1:
            yield "one-level"
        elif self.shapes[0][1] > 1:
            yield "order"
        if any(side.pad for windows in self.levels for side in windows):
            yield "bins"
            if not is_max:
                yield "average-padding"
        if is_max and self.has_ties(call):
            yield "ties"
        if self.has_extremes(call):
            yield "non-finite"
        if enum_name(self.layer.spp_param, "engine") == "CUDNN":
            yield "engine"
