from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition
from conformance.schema import Message
from conformance_forks.ssd import FORK


class Permute(Definition):
    """The bottom with its axes in another order."""

    fork = FORK
    keeps_labels = True

    def set_up(self) -> None:
        given, shape = list(self.layer.permute_param.order), self.shapes[0]
        if max(given, default=0) >= 1 << 31:
            raise Undefined("an axis overflows to a negative one, which Caffe does not check")
        self.require(
            all(axis < len(shape) for axis in given), "axis-range", f"a blob of shape {shape} lacks an axis of {given}"
        )
        self.require(len(set(given)) == len(given), "repeated-axis", f"the order {given} repeats an axis")
        self.order = given + [axis for axis in range(len(shape)) if axis not in given]
        self.tops_alias_bottom = self.order == sorted(self.order)
        self.top_shapes = [tuple(shape[axis] for axis in self.order)]

    @classmethod
    def may_alias_bottom(cls, layer: Message) -> bool:
        order = list(layer.permute_param.order)
        return order == list(range(len(order)))

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if len(self.layer.permute_param.order) < len(self.order):
            yield "short-order"
        if [self.order[axis] for axis in self.order] != sorted(self.order):
            yield "direction"
