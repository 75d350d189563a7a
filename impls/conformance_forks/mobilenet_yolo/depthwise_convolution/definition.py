from collections.abc import Iterator

from conformance.layers.bvlc.convolution import Convolution
from conformance.layers.definition import Call
from conformance.schema import Message
from conformance_forks.mobilenet_yolo import FORK


class DepthwiseConvolution(Convolution):
    """Convolution under another name. On the CPU it is depthwise only if `group` says so.

    The fork's GPU kernel gives each channel one filter, and reads neither `group` nor `dilation`. The two agree where
    `group` and `num_output` equal the number of channels and there is no dilation, as in the published nets.
    """

    fork = FORK
    based_on = Convolution

    def read_engine(self, param: Message) -> None:
        """The layer has no cuDNN form, and ignores `engine`."""

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if not self.group == self.channels == self.num_output:
            yield "depthwise_convolution.stated-group"
