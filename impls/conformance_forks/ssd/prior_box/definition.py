import math
from collections.abc import Iterator, Sequence

import numpy as np

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition, Outputs
from conformance.layers.tolerance import Rounding, largest
from conformance.schema import optional
from conformance_forks.ssd import FORK


class PriorBox(Definition):
    """A detector's default boxes for each cell of the first bottom, as shares of the second, and their variances."""

    fork = FORK
    bottom_range = (2, 2)
    reads_only_shapes = True
    has_backward = False

    def set_up(self) -> None:
        param = self.layer.prior_box_param
        self.clip: bool = param.clip
        self.offset: float = param.offset
        self.read_sizes()
        self.read_ratios()

        variances = list(param.variance) or [float(np.float32(0.1))]
        fits = len(variances) in (1, 4) and all(variance > 0 for variance in variances)
        self.require(fits, "variance-count", f"give one positive variance or four, not {variances}")
        self.variances = variances * (4 // len(variances))

        # These pairs are (height, width). A given one is None if the layer leaves it to the bottoms.
        self.given_image = self._read_pair("img_size", "img_h", "img_w")
        self.given_step = self._read_pair("step", "step_h", "step_w")
        self.require(max(self.given_image or [0]) < 1 << 31, "pairs", "the image size overflows to a negative one")
        self.cells = self.legacy_shape(self.shapes[0])[2:]
        self.image = self.given_image or self.legacy_shape(self.shapes[1])[2:]
        self.top_shapes = [(1, 2, math.prod(self.cells) * self.priors_per_cell() * 4)]

    def read_sizes(self) -> None:
        """Set `min_sizes` and `max_sizes`, in pixels."""
        param = self.layer.prior_box_param
        self.check_sizes(param.min_size, param.max_size)
        if max(param.min_size) * max(param.max_size, default=1) >= 1 << 31:
            raise Undefined("a size, or its product with a max_size, overflows a 32-bit integer")
        self.min_sizes: list[float] = [math.floor(size) for size in param.min_size]
        self.max_sizes: list[float] = [math.floor(size) for size in param.max_size]

    def check_sizes(self, smaller: Sequence[float], larger: Sequence[float]) -> None:
        self.require(smaller and all(size > 0 for size in smaller), "sizes", "give at least one min_size, all positive")
        fits = len(larger) in (0, len(smaller)) and all(high > low for low, high in zip(smaller, larger))
        self.require(fits, "sizes", "give no max_size, or a greater one for each min_size")

    def read_ratios(self) -> None:
        """Set `ratios`, the aspect ratios other than 1 in their order, with those that flipping adds."""
        param = self.layer.prior_box_param
        self.ratios: list[float] = []
        for ratio in param.aspect_ratio:
            if not 0 < ratio < math.inf:
                raise Undefined(f"an aspect ratio of {ratio:g} gives boxes of no finite size")
            if all(abs(ratio - known) >= 1e-6 for known in [1, *self.ratios]):
                self.ratios += [ratio, float(np.float32(1 / ratio))] if param.flip else [ratio]
        if any(abs(ratio - 1) < 1e-6 for ratio in self.ratios):
            raise Undefined("a flipped ratio is so close to 1 that its boxes are counted but never written")

    def priors_per_cell(self) -> int:
        return len(self.min_sizes) * (1 + len(self.ratios)) + len(self.max_sizes)

    def largest_size(self) -> float:
        """A bound on the sides of the boxes, in pixels."""
        stretch = max((max(ratio, 1 / ratio) for ratio in self.ratios), default=1)
        return max(self.min_sizes + self.max_sizes) * math.sqrt(stretch)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.prior_box_param
        in_play = {
            "order": len(self.min_sizes) + len(self.max_sizes) > 1,
            "aspect-ratios": self.ratios,
            "repeated-ratio": len(self.ratios) < len(param.aspect_ratio) * (2 if param.flip else 1),
            "step": self.given_step,
            "offset": self.offset != 0.5,
            "image-size": self.given_image,
            "clip": param.HasField("clip") and self.clip,
            "variances": param.variance,
        }
        yield from (rule for rule, applies in in_play.items() if applies)
        yield from self.size_rules()

    def size_rules(self) -> Iterator[str]:
        param = self.layer.prior_box_param
        if any(size % 1 for size in [*param.min_size, *param.max_size]):
            yield "whole-sizes"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        size = largest(answer.tops[0][0, 0]) + self.largest_size() / min(self.image)
        return Rounding(size=np.array([[size], [0]]), size_steps=8)

    def _read_pair(self, both: str, *each: str) -> tuple[float, ...] | None:
        one, *pair = (optional(self.layer.prior_box_param, name) for name in (both, *each))
        if pair == [None, None]:
            if one is None:
                return None
            pair = [one, one]
        else:
            self.require(one is None, "pairs", f"give {both} or {' and '.join(each)}, not both")
        message = f"{both}, or both {' and '.join(each)}, must be positive"
        self.require(all(value is not None and value > 0 for value in pair), "pairs", message)
        return tuple(pair)
