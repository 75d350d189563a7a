"""What Convolution, Deconvolution and Im2col share: a kernel that slides over the axes after the channels."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc._products import (
    DOT_STEPS,
    bias_rules,
    dot_rounding,
    magnitudes,
    non_finite_rules,
    plane_sum_rounding,
    set_up_blobs,
    with_bias_recipe,
)
from conformance.layers.definition import MANY, Call, Definition, Outputs, Unrunnable
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Array, Shape

_WINOGRAD_STEPS: dict[Shape, int] = {(3, 3): 200, (5, 5): 150}
INT_LIMIT = 1 << 31


class Sliding(Definition):
    """A kernel whose taps visit the cells of an `image` at a grid of `positions`.

    Along each axis, tap t at position p is on the cell `p * stride + t * dilation - pad`. The image is the
    bottom, or the top if the layer is `transposed`. A layer without spatial axes is given one of size 1.
    """

    transposed: ClassVar[bool] = False
    image_shape: Shape  # (batch, channels, *image)

    def set_up_kernel(self) -> None:
        """Resolve the axis, and the kernel, stride, pad and dilation of each spatial axis."""
        shape = self.shapes[0]
        self.axis = self.canonical_axis(self.layer.convolution_param.axis, shape)
        self.batch, self.channels = math.prod(shape[: self.axis]), shape[self.axis]
        self.rank = len(shape) - self.axis - 1
        self.kernel = self._per_axis("kernel", "kernel_size", 1)
        self.require(all(0 < size < INT_LIMIT for size in self.kernel), "invalid-sizes", "a kernel size is 0")
        self.stride = self._per_axis("stride", "stride", 1)
        listed = self.stride if self.layer.convolution_param.stride else ()
        self.require(all(0 < step < INT_LIMIT for step in listed), "invalid-sizes", "a stride is 0")
        self.pad = self._per_axis("pad", "pad", 0)
        self.dilation = self._per_axis("dilation", "dilation", 1)
        self.taps = math.prod(self.kernel)

    def _per_axis(self, name: str, field: str, default: int) -> Shape:
        """One size for each spatial axis, from a repeated field or from its `_h` and `_w` fields."""
        param = self.layer.convolution_param
        values, pair = tuple(getattr(param, field)), (f"{name}_h", f"{name}_w")
        if name != "dilation" and any(map(param.HasField, pair)):
            message = f"{pair[0]} and {pair[1]} need two spatial axes and no {field}"
            self.require(self.rank == 2 and not values, "conflicting-sizes", message)
            return tuple(getattr(param, each) for each in pair)
        fits = len(values) in (1, self.rank) or (not values and name != "kernel")
        self.require(fits, "size-counts", f"give {field} once, or once for each of {self.rank} spatial axes")
        if not self.rank:
            return (default,)
        if len(values) == self.rank:
            return values
        return (values[0] if values else default,) * self.rank

    def set_up_top(self, channels: int) -> None:
        """Place the windows on the image, and give every top this many channels."""
        given = self.shapes[0][self.axis + 1 :] or (1,)
        if 0 in self.stride:
            raise Unrunnable("Caffe divides by stride_h and stride_w, and one of them is 0 or absent")
        top_sizes, end_pads, spares = [], [], []
        for size, kernel, stride, pad, dilation in zip(given, self.kernel, self.stride, self.pad, self.dilation):
            extent = dilation * (kernel - 1) + 1
            if max(size + 2 * pad, extent, stride, dilation) >= INT_LIMIT:
                raise Undefined("a stride, pad or dilation overflows Caffe's 32-bit integers")
            # `room` is how far the kernel can slide. It is negative if the kernel overhangs the padded image.
            if self.transposed:
                room = stride * (size - 1)
                top_sizes.append(room + extent - 2 * pad)
            else:
                room = size + 2 * pad - extent
                top_sizes.append(math.trunc(room / stride) + 1)
            end_pads.append(pad + max(-room, 0))
            spares.append(max(room, 0) % stride)
        self.require(min(top_sizes) > 0, "empty-top", f"the top would have the spatial shape {tuple(top_sizes)}")
        self.image, self.positions = (tuple(top_sizes), given) if self.transposed else (given, tuple(top_sizes))
        self.pad_end = tuple(end_pads)  # More than `pad` where the kernel overhangs the padded image.
        self.spare = tuple(spares)  # The cells at the end of the padded image that follow the last window.
        # So many neighbouring taps never meet on a cell, whatever their positions; `overlap` taps can.
        self.apart = tuple(stride // math.gcd(stride, gap) for stride, gap in zip(self.stride, self.dilation))
        self.overlap = math.prod(math.ceil(size / apart) for size, apart in zip(self.kernel, self.apart))
        self.top_shapes = [(*self.shapes[0][: self.axis], channels, *top_sizes[: self.rank])] * self.top_count

    @property
    def is_ordinary(self) -> bool:
        """Whether the convolution operators of frameworks take this kernel."""
        return self.rank <= 3 and 0 not in self.dilation

    def cells(self) -> Array:
        """For each tap and then each position, an index into the flattened image: its size for the padding."""
        cells, inside = np.zeros((1, 1), np.int64), np.ones((1, 1), bool)
        for i, size in enumerate(self.image):
            taps, positions = np.ogrid[: self.kernel[i], : self.positions[i]]
            along = (positions * self.stride[i] + taps * self.dilation[i] - self.pad[i])[None, :, None, :]
            cells = (cells[:, None, :, None] * size + along).reshape(len(cells) * self.kernel[i], -1)
            inside = (inside[:, None, :, None] & (along >= 0) & (along < size)).reshape(cells.shape)
        return np.where(inside, cells, math.prod(self.image)).ravel()

    def window_remainders(self) -> Shape:
        return self.spare

    def kernel_rules(self) -> Iterator[str]:
        """The rules about the kernel's geometry that are in play."""
        param = self.layer.convolution_param
        pairs = [param.HasField(f"{name}_{side}") for name in ("kernel", "stride", "pad") for side in "hw"]
        lists = (param.kernel_size, param.stride, param.pad, param.dilation)
        in_play = {
            "tap-order": self.taps > 1,
            "stride": max(self.stride) > 1,
            "pad": any(self.pad),
            "dilation": any(gap > 1 and size > 1 for gap, size in zip(self.dilation, self.kernel)),
            "zero-dilation": 0 in self.dilation,
            "height-and-width": any(pairs),
            "lone-pad": param.HasField("pad_h") != param.HasField("pad_w"),
            "per-axis": any(len(set(values)) > 1 for values in lists),
            "axis": param.axis != 1,
            "spatial-axes": self.rank not in (0, 2),
            "no-spatial-axes": self.rank == 0,
            "force-nd": param.force_nd_im2col,
            "round-down": any(self.spare),
            "overhang": self.pad_end != self.pad,
        }
        return (rule for rule, holds in in_play.items() if holds)


class Filtering(Sliding):
    """Convolution and its transpose. The weights have the shape (filters, image channels / group, *kernel)."""

    bottom_range = top_range = (1, MANY)
    sums_products = True

    def set_up(self) -> None:
        param = self.layer.convolution_param
        self.require(self.top_count == len(self.shapes), "layer.blob-counts", "it takes one top per bottom")
        if not self.transposed or self.revision == "master":
            self.read_engine(param)
        self.set_up_kernel()
        self.num_output, self.group, self.bias_term = param.num_output, param.group, param.bias_term
        self.require(0 < self.num_output < INT_LIMIT, "invalid-sizes", "num_output must be positive")
        if not 0 < self.group < INT_LIMIT:
            raise Unrunnable(f"Caffe divides by group, which is {self.group}")
        message = f"group {self.group} must divide {self.channels} channels and {self.num_output} outputs"
        self.require(self.channels % self.group == self.num_output % self.group == 0, "group-divides", message)
        self.require(len(set(self.shapes)) == 1, "equal-bottoms", "all bottoms must have the same shape")
        self.set_up_top(self.num_output)

        self.filters: int = self.channels if self.transposed else self.num_output
        self.image_channels: int = self.num_output if self.transposed else self.channels
        self.image_shape = (self.batch, self.image_channels, *self.image)
        self.response_shape = (self.batch, self.filters, *self.positions)
        self.weight_shape = (self.filters, self.image_channels // self.group, *self.kernel)
        set_up_blobs(self, param, self.weight_shape[: 2 + self.rank])

    def _terms(self, of_image: bool) -> int:
        """How many products make one value of the image, or of the filters' responses."""
        return self.filters // self.group * self.overlap if of_image else self.weight_shape[1] * self.taps

    def blob_recipes(self) -> list[dict[str, Any]]:
        return with_bias_recipe({"normal": {"std": self._terms(self.transposed) ** -0.5}}, self.bias_term)

    def rules_in_play(self, call: Call) -> Iterator[str]:
        yield from self.kernel_rules()
        yield from bias_rules(call, self.bias_term)
        if self.group > 1:
            yield "group"
        if self.weight_shape[1] > 1 and self.filters > self.group:
            yield "weight-layout"
        if len(self.shapes) > 1:
            yield from ("several-bottoms", "shared-gradients")
        if self.batch > 1:
            yield "batch-gradients"
        for rule in non_finite_rules(call):
            yield rule
            if any(self.pad_end):
                yield "padding-multiplies"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        diffs = call.top_diffs or ()
        if output == "blob_diffs":
            if index == 1:  # The bias.
                return plane_sum_rounding(self._planes(*diffs), (self.num_output,))
            responses, images = (call.bottoms, diffs) if self.transposed else (diffs, call.bottoms)
            return self._weight_diff_rounding(self._planes(*responses), self._planes(*images))
        forward = output == "tops"
        source, shape = (call.bottoms[index], self.top_shapes[0]) if forward else (diffs[index], self.shapes[0])
        of_image = forward == self.transposed
        # Each channel counts with its peak over the item, since fast algorithms mix neighbouring cells.
        peaks = magnitudes(self._planes(source)).max(2).reshape(self.batch, self.group, -1).astype(np.float64)
        weights = magnitudes(call.blobs[0]).reshape(self.group, self.filters // self.group, -1, self.taps)
        gains = weights @ np.ones(self.taps, weights.dtype)
        gains = np.minimum(gains, self.overlap * weights.max(-1)) if of_image else gains.swapaxes(1, 2)
        total = (peaks.swapaxes(0, 1) @ gains).swapaxes(0, 1).reshape(self.batch, -1)
        if forward and self.bias_term:
            total += magnitudes(call.blobs[1])
        steps = DOT_STEPS
        if forward and self.kernel in _WINOGRAD_STEPS and self.stride == (1, 1):
            steps = math.hypot(steps, self._winograd_steps(peaks, weights, total))
        return dot_rounding(
            self._terms(of_image), total.reshape(shape[: self.axis + 1] + (1,) * self.rank), steps=steps
        )

    def _winograd_steps(self, peaks: Array, weights: Array, total: Array) -> float:
        """The error of Winograd's transforms on tiles of up to 8x8 cells, in steps of `total`.

        Along each axis, F(6, 3) makes the terms that cancel in a value up to 6.8 times as large as the norm of the
        filter times a cell, so 46 times in a plane. The roundings on the way leave 0.6 steps of that, and the worst
        of a million values has seven times as much. F(4, 5) has the same points and errs a little less. The errors
        of the channels are independent, so they add as squares and matter less the more channels there are.
        """
        squares = np.square(weights, dtype=np.float64).sum(-1)
        squares = squares if self.transposed else squares.swapaxes(1, 2)
        norms = np.sqrt(np.square(peaks).swapaxes(0, 1) @ squares).swapaxes(0, 1).reshape(total.shape)
        return _WINOGRAD_STEPS[self.kernel] * float((norms[total > 0] / total[total > 0]).max(initial=0))

    def _planes(self, *tensors: Array) -> Array:
        """Bottoms or tops, joined into one batch, as (item, channel, cell)."""
        planes = [tensor.reshape(self.batch, tensor.shape[self.axis], -1) for tensor in tensors]
        return planes[0] if len(planes) == 1 else np.concatenate(planes)

    def _weight_diff_rounding(self, responses: Array, images: Array) -> Rounding:
        def paired(of_responses: Array, of_images: Array) -> Array:
            """Values of planes, multiplied for each filter and each channel of its group, and summed over items."""
            grouped = (each.reshape(len(each), self.group, -1) for each in (of_responses, of_images))
            return np.reshape(np.einsum("ngf,ngc->gfc", *grouped), self.weight_shape[:2] + (1,) * self.rank)

        # The products of two planes add up to at most the product of their norms, and their means make runs.
        norms = (np.einsum("ncp,ncp->nc", x, x, dtype=np.float64) ** 0.5 for x in map(magnitudes, (responses, images)))
        runs = paired(responses.sum(2, np.float64) ** 2, images.mean(2, np.float64) ** 2) ** 0.5
        return dot_rounding(responses.size // self.filters, paired(*norms), runs)
