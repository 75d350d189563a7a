import math
from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.bvlc import reshape
from conformance.layers.definition import Call, Unrunnable
from conformance_forks.synopsys import FORK


class Reshape(reshape.Reshape):
    """BVLC's Reshape or, with a `pixelshuffler` other than 1, a pixel shuffle that enlarges images by that factor."""

    fork = FORK
    based_on = reshape.Reshape

    def set_up(self) -> None:
        self.factor: int = self.layer.reshape_param.pixelshuffler
        if self.factor == 1:
            super().set_up()
            return

        shape, cells = self.shapes[0], self.factor**2
        if len(shape) < 4:
            raise Undefined("a pixel shuffle reads four sizes from the bottom's shape, beyond its end")
        if self.factor == 0:
            raise Unrunnable("Caffe divides by a pixelshuffler of 0")
        if max(cells, abs(self.factor) * max(shape[2:4])) >= 1 << 31:
            raise Undefined("the pixelshuffler overflows Caffe's integers")
        message = f"a pixelshuffler of {self.factor} does not fit {shape[1]} channels"
        self.require(self.factor > 0 and shape[1] % cells == 0, "synopsys_reshape.whole-blocks", message)
        message = f"a pixel shuffle takes an image, not a blob of shape {shape}"
        self.require(math.prod(shape[4:]) == 1, "synopsys_reshape.later-axes", message)
        self.tops_alias_bottom = False
        self.top_shapes = [(shape[0], shape[1] // cells, shape[2] * self.factor, shape[3] * self.factor)]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.reshape_param
        if self.factor == 1:
            yield "synopsys_reshape.no-shuffle"
            yield from super().rules_in_play(call)
            return
        if self.top_shapes[0][1] > 1:
            yield "synopsys_reshape.channel-order"
        if param.shape.dim or param.axis or param.num_axes != -1:
            yield "synopsys_reshape.ignores-shape"
        if len(self.shapes[0]) > 4:
            yield "synopsys_reshape.later-axes"
