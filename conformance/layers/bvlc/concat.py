from collections.abc import Iterator

from conformance.layers.bvlc._rearranging import axis_or_dim, axis_rules, resized
from conformance.layers.definition import MANY, Call, Definition
from conformance.schema import Message


class Concat(Definition):
    """The bottoms joined along one axis."""

    bottom_range = (1, MANY)
    keeps_labels = True

    def set_up(self) -> None:
        first = self.shapes[0]
        self.axis = axis_or_dim(self, self.layer.concat_param, "concat_dim")
        for shape in self.shapes:
            fits = len(shape) == len(first) and resized(shape, self.axis, first[self.axis]) == first
            self.require(fits, "same-shapes", f"{first} and {shape} may differ only in axis {self.axis}")
        self.sizes = [shape[self.axis] for shape in self.shapes]
        self.top_shapes = [resized(first, self.axis, sum(self.sizes))]
        self.tops_alias_bottom = self.shares_top_diff = len(self.shapes) == 1

    @classmethod
    def may_alias_bottom(cls, layer: Message) -> bool:
        return True

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.layer.concat_param.HasField("concat_dim"):
            yield "concat-dim"
        yield from axis_rules(self.layer.concat_param.axis)
        if len(self.shapes) == 1:
            yield "one-bottom"
        if len(self.shapes) > 2:
            yield "many-bottoms"
        if len(set(self.sizes)) > 1:
            yield "unequal-sizes"
