import math
from collections.abc import Iterator

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._rearranging import added_diffs, as_int32, axis_rules, resized
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding


class Tile(Definition):
    """The bottom repeated along one axis."""

    keeps_labels = True

    def set_up(self) -> None:
        param, shape = self.layer.tile_param, self.shapes[0]
        self.axis, self.tiles = self.canonical_axis(param.axis, shape), param.tiles
        self.require(as_int32(self.tiles) > 0, "tiles-required", "tiles must be given and positive")
        size = shape[self.axis] * self.tiles
        if 0 < as_int32(size) < size and math.prod(resized(shape, self.axis, as_int32(size))) < 2**31:
            raise Undefined("the size of the top overflows, and Caffe writes past its end")
        self.top_shapes = [resized(shape, self.axis, size)]
        self.repeats = resized((1,) * len(shape), self.axis, self.tiles)
        self.folded = (math.prod(shape[: self.axis]), self.tiles, math.prod(shape[self.axis :]))  # Of the top.

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from axis_rules(self.layer.tile_param.axis)
        if self.tiles > 1 and self.shapes[0][self.axis] > 1:
            yield "blocks"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops":
            return Rounding()
        return added_diffs(self.tiles, np.abs(call.top_diffs[0]).reshape(self.folded).sum(1).reshape(self.shapes[0]))
