import math
from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Unrunnable
from conformance_forks.faceboxes_lqy import FORK
from conformance_forks.ssd.prior_box import definition as ssd

_SETTINGS = "faceboxes_lqy_prior_box.settings"


class PriorBox(ssd.PriorBox):
    """SSD's priors, or for each `fixed_size` a grid of `density` x `density` boxes in each cell."""

    fork = FORK
    based_on = ssd.PriorBox

    def read_sizes(self) -> None:
        param = self.layer.prior_box_param
        self.fixed_sizes: list[float] = list(param.fixed_size)
        self.fixed_ratios: list[float] = list(param.fixed_ratio)
        positive = all(value > 0 for value in [*param.fixed_size, *param.density])
        self.require(positive, _SETTINGS, "each fixed_size and density must be positive")
        self.require(param.density or not param.fixed_size, _SETTINGS, "a fixed_size needs a density")
        self.require(not (param.fixed_ratio and param.aspect_ratio), _SETTINGS, "fixed_ratio excludes aspect_ratio")
        if param.min_size or param.max_size:
            super().read_sizes()
        elif param.fixed_size:
            self.min_sizes, self.max_sizes = [], []
        else:
            raise Unrunnable("without a min_size or a fixed_size, the number of priors is never set")
        if not all(0 < value < 1 << 31 for value in [*param.fixed_size, *param.fixed_ratio, *param.density]):
            raise Undefined("a fixed_size or density overflows a 32-bit integer, or a fixed_ratio gives no finite box")
        self.densities = [math.floor(density) for density in param.density]

    def priors_per_cell(self) -> int:
        shapes = len(self.fixed_ratios) or 1 + len(self.ratios)
        room = written = super().priors_per_cell()
        if self.fixed_sizes:
            if self.min_sizes:
                raise Undefined("with a fixed_size, the fork makes no room for the boxes of a min_size")
            if 0 in self.densities[: len(self.fixed_sizes)]:
                raise Undefined("a density below 1 is truncated to 0, and divided by")
            fits = len(self.densities) == len(self.fixed_sizes)
            self.require(fits or self.fixed_ratios, _SETTINGS, "give one density for each fixed_size")
            if len(self.densities) < len(self.fixed_sizes):
                raise Undefined("the fork reads a missing density out of bounds")
            room = len(self.fixed_sizes) * (1 + len(self.ratios))
            written = sum(shapes * density**2 for density in self.densities[: len(self.fixed_sizes)])
        for density in self.layer.prior_box_param.density:
            room = int(room + shapes * (density**2 - 1))
        if written != room:
            raise Undefined(f"the fork makes room for {room} priors in each cell, and writes {written}")
        return room

    def largest_size(self) -> float:
        if not self.fixed_sizes:
            return super().largest_size()
        stretch = max((max(ratio, 1 / ratio) for ratio in self.fixed_ratios + self.ratios), default=1)
        return max(self.fixed_sizes) * (1 + math.sqrt(stretch))

    def size_rules(self) -> Iterator[str]:
        yield from super().size_rules()
        if self.fixed_sizes and (max(self.densities) > 1 or any(size % 2 for size in self.fixed_sizes)):
            yield "faceboxes_lqy_prior_box.density"
        if self.fixed_sizes and (self.fixed_ratios or self.ratios):
            yield "faceboxes_lqy_prior_box.ratios"
