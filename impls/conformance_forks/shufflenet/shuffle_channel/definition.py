from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import MANY, Call, Definition
from conformance_forks.shufflenet import FORK


class ShuffleChannel(Definition):
    """The channels, cut into `group` runs and dealt out with one from each run in turn."""

    fork = FORK
    keeps_labels = True
    bottom_range = top_range = (1, MANY)  # The fork checks neither count.

    def set_up(self) -> None:
        shape = self.shapes[0]
        self.group: int = self.layer.shuffle_channel_param.group
        self.top_shapes = [self.legacy_shape(shape)]
        self.require(len(shape) >= 2, "layer.axis-range", f"a blob of shape {shape} has no axis of channels")
        divides = self.group > 0 and shape[1] % self.group == 0
        self.require(divides, "whole-groups", f"{shape[1]} channels do not make {self.group} equal groups")
        if self.top_count > 1:
            raise Undefined("Caffe gives the tops after the first neither a shape nor values")
        self.constant_bottoms = self.shape_bottoms = tuple(range(1, len(self.shapes)))

    def rules_in_play(self, call: Call) -> Iterator[str]:
        shape = self.shapes[0]
        if not self.layer.shuffle_channel_param.HasField("group"):
            yield "default-group"
        if 1 < self.group < shape[1] != self.group**2:
            yield "direction"
        if len(shape) < 4:
            yield "four-axes"
        if len(self.shapes) > 1:
            yield "extra-bottoms"
