from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.definition import Call, Definition
from conformance_forks.waifu2x import FORK


class CropCenter(Definition):
    """The bottom without a margin of `crop_size` at both ends of each axis."""

    fork = FORK
    keeps_labels = True

    def set_up(self) -> None:
        shape = self.shapes[0]
        self.margins: list[int] = list(self.layer.crop_center_param.crop_size)
        self.require(shape, "size-count", "the bottom has no axes")
        message = f"give one crop_size for each of the {len(shape)} axes, not {len(self.margins)}"
        self.require(len(self.margins) == len(shape), "size-count", message)
        if max(self.margins) >= 1 << 30:
            raise Undefined("twice a crop_size overflows Caffe's integers")
        sizes = tuple(size - 2 * margin for size, margin in zip(shape, self.margins))
        self.require(min(sizes) > 0, "nothing-left", f"the margins {self.margins} leave nothing of {shape}")
        self.top_shapes = [sizes]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        if len(set(self.margins[2:])) > 1:
            yield "margin-per-axis"
        if any(self.margins[:2]):
            yield "leading-axes"
        if len(self.margins) != 4:
            yield "any-rank"
