import math
from collections.abc import Iterator

from conformance.layers.bvlc._convolution import Sliding
from conformance.layers.bvlc._products import magnitudes, non_finite_rules
from conformance.layers.definition import Call, Outputs
from conformance.layers.tolerance import Rounding


class Im2col(Sliding):
    """The windows that Convolution would see, with each tap of each channel as a channel of the top."""

    stopped_diff = "gradient"

    def set_up(self) -> None:
        self.set_up_kernel()
        self.require(self.rank, "needs-spatial-axis", "no axis follows the channel axis")
        self.set_up_top(self.channels * self.taps)
        self.image_shape = (self.batch, self.channels, *self.image)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.convolution_param
        yield from self.kernel_rules()
        yield from non_finite_rules(call)
        if self.taps > 1 and self.channels > 1:
            yield "channel-order"
        if self.overlap > 1:
            yield "overlap"
        if any(map(param.HasField, ("group", "num_output", "bias_term", "engine"))):
            yield "ignored-fields"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if call.top_diffs is None or output == "tops" or self.overlap == 1:
            return Rounding()
        # A cell sums the diffs of the taps that meet on it, none of which exceeds the peak of its plane.
        planes = self.shapes[0][: self.axis + 1] + (1,) * self.rank
        peaks = magnitudes(call.top_diffs[0]).reshape(math.prod(planes), -1).max(1)
        return Rounding(16 + self.overlap / 4, peaks.reshape(planes), 16 + 4 * self.overlap)
