from collections.abc import Iterator
from itertools import pairwise

from conformance.layers.bvlc._rearranging import axis_or_dim, axis_rules, resized
from conformance.layers.definition import MANY, Call, Definition
from conformance.schema import Message


class Slice(Definition):
    """The bottom cut along one axis, one piece for each top."""

    top_range = (1, MANY)
    keeps_labels = True

    def set_up(self) -> None:
        param, shape, tops = self.layer.slice_param, self.shapes[0], self.top_count
        self.axis = axis_or_dim(self, param, "slice_dim")
        length, self.points = shape[self.axis], list(param.slice_point)
        if self.points:
            self.require(len(self.points) == tops - 1, "point-count", f"{len(self.points)} points for {tops} tops")
            self.sizes = [stop - start for start, stop in pairwise([0, *self.points, length])]
            self.require(min(self.sizes) > 0, "point-order", f"{self.points} must rise strictly between 0 and {length}")
        else:
            self.require(length % tops == 0, "divisible", f"{tops} tops do not divide an axis of {length}")
            self.sizes = [length // tops] * tops
        self.top_shapes = [resized(shape, self.axis, size) for size in self.sizes]
        self.tops_alias_bottom = self.shares_top_diff = tops == 1

    @classmethod
    def may_alias_bottom(cls, layer: Message) -> bool:
        return len(layer.top) == 1

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.layer.slice_param.HasField("slice_dim"):
            yield "slice-dim"
        yield from axis_rules(self.layer.slice_param.axis)
        if self.points:
            yield "points"
        if len(self.points) > 1:
            yield "positions"
        if self.top_count == 1:
            yield "one-top"
        if self.top_count > 2:
            yield "many-tops"
