from collections.abc import Iterator

from conformance.layers.bvlc._rearranging import axis_rules
from conformance.layers.definition import Call, Definition


class Crop(Definition):
    """A window of the first bottom, with the sizes of the second from `axis` on."""

    bottom_range = (2, 2)
    constant_bottoms = shape_bottoms = (1,)

    def set_up(self) -> None:
        param, (shape, reference) = self.layer.crop_param, self.shapes
        self.axis = self.canonical_axis(param.axis, shape)
        cropped, given = len(shape) - self.axis, list(param.offset) or [0]
        self.require(len(given) in (1, cropped), "offset-count", f"{len(given)} offsets for {cropped} axes")
        self.require(len(reference) >= len(shape), "reference-axes", f"{reference} has fewer axes than {shape}")

        # Both have an entry for every axis of the first bottom.
        self.offsets = [0] * self.axis + (given * cropped if len(given) == 1 else given)
        sizes = shape[: self.axis] + reference[self.axis : len(shape)]
        self.window = tuple(slice(offset, offset + size) for offset, size in zip(self.offsets, sizes))
        inside = all(part.stop <= size for part, size in zip(self.window, shape))
        self.require(inside, "overrun", f"a window of {sizes} at {self.offsets} does not fit in {shape}")
        self.top_shapes = [sizes]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param, (shape, reference) = self.layer.crop_param, self.shapes
        yield from axis_rules(param.axis, default=2)
        if any(param.offset):
            yield "one-offset" if len(param.offset) == 1 else "offset-per-axis"
        if reference[: self.axis] != shape[: self.axis]:
            yield "leading-axes"
        if len(shape) - self.axis != 2:
            yield "all-later-axes"
        if len(reference) > len(shape):
            yield "longer-reference"
