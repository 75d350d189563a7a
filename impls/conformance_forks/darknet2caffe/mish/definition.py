from collections.abc import Iterator

import numpy as np

from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding
from conformance_forks.darknet2caffe import FORK


class Mish(Definition):
    """x * tanh(log(1 + exp(x))), the activation of YOLOv4. Its gradient is not the derivative."""

    fork = FORK
    runs_in_place = True
    backward_runs_in_place = True
    backward_reads = ("top times diff",)
    is_fusible = True

    def is_derivative(self, call: Call) -> bool:
        """The slope is taken at the top, which equals the bottom only at 0 and far above it."""
        x = call.bottoms[0]
        return bool(((x == 0) | (x >= 10)).all())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        x = call.bottoms[0]
        if (np.abs(x) > 8).any():
            yield "saturation"
        if not np.isfinite(x).all():
            yield "non-finite"
        if not 1 <= x.ndim <= 4:
            yield "layer.any-rank"
        if call.top_diffs and not np.isfinite(call.top_diffs[0]).all():
            yield "layer.non-finite-diffs"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        # For a negative x both 1 + exp(x) and Caffe's tanh, 2 / (1 + exp(-2 * s)) - 1, leave an absolute error, which x
        # multiplies. The slope takes that error over, and for a positive top multiplies the one in 1 - tanh(s)^2.
        size = np.abs(call.bottoms[0])
        if output != "tops" and call.top_diffs:
            size = np.minimum(size, 20) * np.abs(call.top_diffs[0])  # Beyond 20, tanh is exactly 0 or 1.
        return Rounding(size=size, size_steps=4)
