from collections.abc import Iterator
from typing import Any

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.fillers import check_filler, constant
from conformance.layers.tolerance import FLT_EPSILON, Rounding, all_finite
from conformance_forks.pspnet import FORK
from conformance_forks.pspnet.pspnet_bn.rounding import Channels


class BN(Definition):
    """Each channel less its mean, over its deviation, times a slope, plus a bias. The blobs are the slope, the bias and
    the moving averages of the mean and the variance.
    """

    fork = FORK
    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ()
    is_fusible = True

    def set_up(self) -> None:
        param = self.layer.bn_param
        self.frozen, self.momentum, self.eps = param.frozen, param.momentum, param.eps
        self.updates_blobs = self.phase == "TRAIN" and not self.frozen
        self.blobs_have_gradients = not self.frozen
        self.image_shape = self.legacy_shape(self.shapes[0])
        self.blob_shapes = [(1, self.image_shape[1], 1, 1)] * 4
        for filler in (param.slope_filler, param.bias_filler, constant(0), constant(1 if self.frozen else 0)):
            check_filler(self, filler, self.blob_shapes[0])

    @property
    def gradient_blobs(self) -> list[int]:
        return [] if self.frozen else [0, 1]

    def check_values(self, call: Call) -> None:
        if not self.updates_blobs:
            return
        zeroed = {0: call.blobs[2:], 1: call.bottoms}.get(self.momentum, ())
        if not np.isfinite(zeroed).all():
            raise Undefined("a momentum of 0 or 1 multiplies NaN or infinity by 0, and the product depends on the BLAS")
        with np.errstate(all="ignore"):
            channels = Channels(call.bottoms[0], self.image_shape)
            noise = np.square(channels.sum_steps * FLT_EPSILON * channels.magnitude)
            if channels.count > 1 and (np.abs(channels.variance + self.eps) < noise).any():
                raise Undefined("a channel's deviation is below the rounding of its mean, and eps does not cover that")

    def is_derivative(self, call: Call) -> bool:
        return self.frozen or self.updates_blobs

    def blob_recipes(self) -> list[dict[str, Any]]:
        slope, variance = {"uniform": {"min": 0.5, "max": 1.25}}, {"uniform": {"min": 0.75, "max": 1.5}}
        return [slope, {"normal": {"std": 0.25}}, {"normal": {"std": 0.1}}, variance]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.bn_param
        variance = Channels(call.bottoms[0], self.image_shape).variance if self.updates_blobs else call.blobs[3]
        is_finite = all_finite(*call.bottoms, *call.blobs)
        in_play = {
            "eps": param.HasField("eps") or (np.abs(variance) < 100).any(),  # Above, 1e-5 is lost in rounding.
            "frozen": self.frozen and self.phase == "TRAIN",
            "batch-statistics": self.updates_blobs,
            "moving-averages": self.updates_blobs,
            "batch-gradient": self.updates_blobs,
            "gradient-in-test": not self.is_derivative(call),
            "fewer-axes": len(self.shapes[0]) < 4,
            "non-finite": not is_finite or (variance + self.eps <= 0).any(),
        }
        return (rule for rule, holds in in_play.items() if holds)

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        slope, bias, mean, variance = call.blobs
        if not self.updates_blobs and output == "tops":  # A port may fold the statistics into a scale and a shift.
            size = np.abs(mean * slope) / np.sqrt(variance + self.eps) + np.abs(bias)
            return Rounding(size=size.reshape(size.shape[: len(self.shapes[0])]))
        if self.frozen or (output == "blobs" and index < 2):
            return Rounding()

        channels, magnitude = Channels(call.bottoms[0], self.image_shape), np.abs(mean)
        if self.updates_blobs:
            mean, variance, magnitude = channels.mean, channels.variance, channels.magnitude
        if output == "blobs":  # An error in the mean reaches the variance squared, or times the deviation.
            new = magnitude if index == 2 else magnitude * (np.sqrt(variance) + 16 * FLT_EPSILON * magnitude)
            return channels.of_sums(np.abs(self.momentum * call.blobs[index]) + abs(1 - self.momentum) * new)
        deviation = np.sqrt(variance + self.eps)
        normalized, doubt = (channels.values - mean) / deviation, magnitude / deviation
        if output != "tops":
            return channels.of_gradient(call, output, index, normalized, doubt, slope / deviation)
        return channels.of_sums((np.abs(slope) * (np.abs(normalized) + doubt) + np.abs(bias)).reshape(self.shapes[0]))
