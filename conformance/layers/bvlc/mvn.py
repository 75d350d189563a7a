import math
from collections.abc import Iterator

import numpy as np

from conformance.layers.bvlc._moments import Moments
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding


class MVN(Definition):
    """Each plane, or each sample, less its mean and over its deviation plus eps."""

    runs_in_place = True
    stopped_diff = "gradient"

    def set_up(self) -> None:
        param, shape = self.layer.mvn_param, self.legacy_shape(self.shapes[0])
        self.normalize_variance, self.eps = param.normalize_variance, param.eps
        self.axis = 1 if param.across_channels else 2  # A group spans this axis and all after it.
        self.count = math.prod(shape[self.axis :])
        self.folded = (1, math.prod(shape[: self.axis]), self.count)
        self.top_shapes = [shape]
        self.backward_runs_in_place = not self.normalize_variance
        self.backward_reads = ("bottoms", "top") if self.normalize_variance else ()

    def check_values(self, call: Call) -> None:
        if self.normalize_variance and self.eps == 0:
            Moments(call.bottoms[0], self.folded).refuse_noise()

    def is_derivative(self, call: Call) -> bool:
        variance = Moments(call.bottoms[0], self.folded).variance
        return not self.normalize_variance or bool((np.sqrt(variance) > 1e5 * abs(self.eps)).all())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        moments = Moments(call.bottoms[0], self.folded)
        yield from moments.rules()
        if self.axis == 1:
            yield "across-channels"
        if len(self.shapes[0]) != 4:
            yield "four-axis-top"
        if not self.normalize_variance:
            yield "mean-only"
            return
        if self.layer.mvn_param.HasField("eps"):
            yield from ("eps", "eps-gradient")
        outside, inside = np.sqrt(moments.variance) + self.eps, np.sqrt(moments.variance + self.eps)
        if not (np.abs(inside - outside) < 5e-7 * outside).all():
            yield "eps-outside-root"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if self.count == 1:  # A value is exactly its own mean.
            return Rounding()
        diff = call.top_diffs[0] if call.top_diffs and output == "bottom_diffs" else None
        shape = self.top_shapes[0] if diff is None else self.shapes[0]
        if not self.normalize_variance:  # Then backward does to the diff what forward does to the bottom.
            return Moments((call.bottoms[0] if diff is None else diff).reshape(shape), self.folded).rounding(1.0, None)
        moments = Moments(call.bottoms[0].reshape(shape), self.folded)
        return moments.rounding(np.sqrt(moments.variance) + self.eps, diff)
