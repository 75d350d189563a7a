from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.fillers import check_filler
from conformance.layers.tolerance import FLT_EPSILON, Rounding, all_finite
from conformance.schema import enum_name
from conformance_forks.pspnet.pspnet_bn.rounding import Channels, sum_size
from conformance_forks.segnet import FORK


class BN(Definition):
    """Each channel times a scale, plus a shift. With `bn_mode` LEARN it is first normalised by the batch's statistics,
    which a second and a third top may give.
    """

    fork = FORK
    top_range = (1, 3)
    runs_in_place = True
    is_fusible = True

    def set_up(self) -> None:
        param = self.layer.bn_param
        self.normalizes = enum_name(param, "bn_mode") == "LEARN"
        self.eps = 1e-9
        if self.normalizes:  # It then keeps the normalised values for its backward pass.
            self.backward_runs_in_place, self.backward_reads = True, ()
        self.require(self.normalizes or self.top_count == 1, "statistics-need-learn", "INFERENCE has only one top")
        self.image_shape = self.legacy_shape(self.shapes[0])
        per_channel = (1, self.image_shape[1], 1, 1)
        self.top_shapes = [self.image_shape, per_channel, per_channel][: self.top_count]
        self.blob_shapes = [per_channel] * 2
        for filler in (param.scale_filler, param.shift_filler):
            check_filler(self, filler, per_channel)

    @property
    def gradient_tops(self) -> list[int]:
        return [0]

    def _cancellation(self, channels: Channels) -> Any:
        """How many times larger than the variance the terms of mean(x * x) - mean(x) ** 2 are."""
        if channels.count == 1:  # The two terms are then the same number.
            return 0.0
        return (channels.variance + channels.magnitude**2) / (channels.variance + self.eps)

    def check_values(self, call: Call) -> None:
        if not self.normalizes:
            return
        with np.errstate(all="ignore"):
            channels = Channels(call.bottoms[0], self.image_shape)
            if np.any(self._cancellation(channels) * channels.sum_steps * FLT_EPSILON > 0.1):
                raise Undefined("a channel is so nearly constant that rounding decides its variance, and even its sign")

    def blob_recipes(self) -> list[dict[str, Any]]:
        return [{"uniform": {"min": 0.5, "max": 1.25}}, {"normal": {"std": 0.25}}]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if self.normalizes:
            yield from ("learn", "batch-gradient")
            if (Channels(call.bottoms[0], self.image_shape).variance < 100).any():  # Above, even 1e-5 would be lost.
                yield "eps"
        if self.top_count > 1:
            yield "statistics"
        if len(self.shapes[0]) < 4:
            yield "fewer-axes"
        if not all_finite(*call.bottoms, *call.blobs):
            yield "non-finite"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        scale, shift = call.blobs
        if not self.normalizes and output != "blob_diffs":
            return Rounding(size=np.abs(shift)) if output == "tops" else Rounding()
        channels = Channels(call.bottoms[0], self.image_shape)
        if not self.normalizes:
            assert call.top_diffs
            return channels.of_sums(sum_size(call.top_diffs[0] * (channels.values if index == 0 else 1)))
        if output == "tops" and index:
            return channels.of_sums(channels.magnitude if index == 1 else channels.magnitude**2)

        deviation, cancellation = np.sqrt(channels.variance + self.eps), self._cancellation(channels)
        normalized = (channels.values - channels.mean) / deviation
        of_mean = channels.magnitude / deviation if channels.count > 1 else 0  # A single value is exactly its own mean.
        doubt = of_mean + np.abs(normalized) * cancellation / 2
        if output == "tops":
            return channels.of_sums(np.abs(scale) * (np.abs(normalized) + doubt) + np.abs(shift))
        return channels.of_gradient(call, output, index, normalized, doubt, scale / deviation * (1 + cancellation / 2))
