from collections.abc import Iterator

from conformance.layers.bvlc._convolution import Filtering
from conformance.layers.definition import Call
from conformance.schema import enum_name


class Deconvolution(Filtering):
    """The transpose of Convolution: each bottom value adds a scaled filter to a window of the top."""

    transposed = True

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from super().rules_in_play(call)
        if enum_name(self.layer.convolution_param, "engine") == "CUDNN":
            yield "any-engine"
        if self.overlap > 1:
            yield "overlap"
