from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Unrunnable
from conformance_forks.mobilenet_yolo import FORK


class Reorg(Definition):
    """YOLOv2's reordering of cells into channels, in Darknet's order, which is not that of a space-to-depth. With
    `reverse` it is a depth-to-space. Its gradient is always 0.
    """

    fork = FORK
    keeps_labels = True

    def set_up(self) -> None:
        param = self.layer.reorg_param
        self.require(param.HasField("stride"), "needs-stride", "reorg_param must give a stride")
        self.stride: int = param.stride
        self.reverse: bool = param.reverse
        items, channels, height, width = self.legacy_shape(self.shapes[0])
        stride, square = self.stride, self.stride**2
        if not 0 < square <= channels:
            raise Unrunnable(f"Caffe divides by 0, since {channels} channels fill no square of stride {stride}")
        if channels % square:
            raise Undefined(f"{channels} channels are no multiple of stride², and Caffe indexes outside each image")
        if self.reverse:
            self.top_shapes = [(items, channels // square, height * stride, width * stride)]
        elif height % stride or width % stride:
            raise Undefined(f"the stride {stride} does not divide {height}x{width}, and Caffe writes outside the top")
        else:
            self.top_shapes = [(items, channels * square, height // stride, width // stride)]

    def is_derivative(self, call: Call) -> bool:
        return False

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.reverse:
            yield "reverse"
        if len(self.shapes[0]) < 4:
            yield "missing-axes"
