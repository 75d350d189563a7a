import math
from collections.abc import Iterator

from conformance.layers.bvlc._rearranging import axis_rules
from conformance.layers.definition import Call, Definition


class Flatten(Definition):
    """The axes from `axis` to `end_axis` merged into one."""

    tops_alias_bottom = True
    replaces_bottom_diff = True
    stopped_diff = "gradient"
    keeps_labels = True

    def set_up(self) -> None:
        param, shape = self.layer.flatten_param, self.shapes[0]
        self.axis = self.canonical_axis(param.axis, shape)
        self.stop = self.canonical_axis(param.end_axis, shape) + 1
        self.require(self.axis <= self.stop, "axis-order", f"end_axis {param.end_axis} is before axis {param.axis}")
        self.top_shapes = [(*shape[: self.axis], math.prod(shape[self.axis : self.stop]), *shape[self.stop :])]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from axis_rules(self.layer.flatten_param.axis)
        if self.layer.flatten_param.end_axis != -1:
            yield "end-axis"
        if self.axis == self.stop:
            yield "empty-range"
