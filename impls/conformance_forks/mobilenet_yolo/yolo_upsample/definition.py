from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs, Unrunnable
from conformance.layers.tolerance import Rounding, sum_rounding
from conformance_forks.mobilenet_yolo import FORK


class Upsample(Definition):
    """Each value of the bottom, repeated `scale` times along the height and the width.

    ChenYingpeng/darknet2caffe has the same layer, so this one also serves the nets that were converted from Darknet.
    """

    fork = FORK
    keeps_labels = True

    def set_up(self) -> None:
        shape = self.shapes[0]
        self.scale: int = self.layer.upsample_param.scale
        if len(shape) < 2:
            raise Unrunnable("the bottom has fewer than two axes, and Caffe writes outside its list of sizes")
        self.require(len(shape) >= 4, "four-axes", f"the bottom must have four axes, not the shape {shape}")
        self.require(self.scale >= 0, "negative-scale", f"scale must be positive, not {self.scale}")
        if self.scale == 0:
            raise Unrunnable("a scale of 0 makes the top empty, on which Caffe aborts")
        if len(shape) > 4:
            raise Undefined("the bottom has more than four axes, and Caffe leaves a part of the top unwritten")
        self.top_shapes = [(*shape[:2], shape[2] * self.scale, shape[3] * self.scale)]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if not self.layer.upsample_param.HasField("scale"):
            yield "default-scale"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        return sum_rounding(self.scale**2, call.top_diffs[0]) if call.top_diffs and output != "tops" else Rounding()
