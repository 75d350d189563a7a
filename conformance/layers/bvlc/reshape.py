import math
from collections.abc import Iterator

from conformance.errors import Undefined
from conformance.layers.bvlc._rearranging import as_int32
from conformance.layers.definition import Call, Definition


class Reshape(Definition):
    """The same values, with the axes from `start` up to `stop` replaced by `dims`."""

    tops_alias_bottom = True
    shares_top_diff = True
    stopped_diff = "gradient"
    keeps_labels = True

    def set_up(self) -> None:
        param, shape = self.layer.reshape_param, self.shapes[0]
        self.dims = [as_int32(dim) for dim in param.shape.dim]
        self.require(self.dims.count(-1) <= 1, "one-inferred", "at most one dim may be -1")
        self.start = param.axis if param.axis >= 0 else len(shape) + param.axis + 1
        self.stop = len(shape) if param.num_axes == -1 else self.start + param.num_axes
        inside = 0 <= self.start <= self.stop <= len(shape)
        self.require(inside, "range", f"axis {param.axis} and num_axes {param.num_axes} do not fit {shape}")

        sizes = list(shape[: self.start])
        for axis, dim in enumerate(self.dims, self.start):
            self.require(dim or axis < len(shape), "nothing-to-copy", f"{shape} has no axis {axis} for a 0 to copy")
            sizes.append(dim or shape[axis])
        sizes += shape[self.stop :]

        count = math.prod(shape)
        if -1 in sizes:
            known = -math.prod(sizes)
            if as_int32(known) == 0:
                raise Undefined("the product of the dims overflows to 0, and Caffe divides by it")
            sizes[sizes.index(-1)] = count // known
        fits = min(sizes, default=1) > 0 and math.prod(sizes) == count
        self.require(fits, "same-count", f"the dims {self.dims} do not fit the {count} values of {shape}")
        self.top_shapes = [tuple(sizes)]

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.reshape_param
        if 0 in self.dims:
            yield "copy"
        if -1 in self.dims:
            yield "infer"
        if param.axis:
            yield "axis" if param.axis > 0 else "negative-axis"
        if param.num_axes != -1:
            yield "num-axes"
        if not self.dims:
            yield "no-dims"
        if self.dims != list(param.shape.dim):
            yield "wide-dims"
