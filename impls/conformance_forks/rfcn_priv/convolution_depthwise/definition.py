from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from conformance.errors import Undefined
from conformance.layers.bvlc.convolution import Convolution
from conformance.layers.definition import Call, Outputs, Unrunnable
from conformance.layers.fillers import check_filler
from conformance.layers.tolerance import Rounding
from conformance.schema.blobs import Shape
from conformance_forks.rfcn_priv import FORK

_ONLY_IN_CONVOLUTION = {"group", "axis", "force-nd", "lone-pad", "padding-multiplies"}


class ConvolutionDepthwise(Convolution):
    """A two-dimensional Convolution with one filter for each channel, whatever `num_output` and `group` say.

    The attributes are those of the Convolution that computes the same, so that its code serves this layer too.
    """

    fork = FORK
    based_on = Convolution
    bottom_range = top_range = (1, 1)

    def set_up(self) -> None:
        param, shape = self.layer.convolution_param, self.shapes[0]
        self.image_shape = self.legacy_shape(shape)
        self.batch, self.channels, *plane = self.image_shape
        self.axis, self.rank, self.bias_term = 1, 2, param.bias_term
        self.num_output = self.group = self.filters = self.image_channels = self.channels
        self.kernel = self._sizes("kernel", "kernel_size")
        self.stride, self.pad = self._sizes("stride", "stride"), self._sizes("pad", "pad")
        self.dilation = (*param.dilation, *param.dilation)[:2] or (1, 1)
        self.taps = self.kernel[0] * self.kernel[1]
        if not self.taps or 0 in self.stride:
            raise Unrunnable("a kernel size or a stride is 0, which the fork does not check")
        for size, kernel, pad, dilation in zip(plane, self.kernel, self.pad, self.dilation):
            if size + 2 * pad <= dilation * (kernel - 1):
                raise Unrunnable("the kernel is larger than the padded bottom, so the top's size wraps around")

        self.shapes = [self.image_shape]  # The windows are placed on the bottom as it is with four axes.
        self.set_up_top(self.channels)
        self.shapes = [shape]
        self.response_shape = self.top_shapes[0]
        self.weight_shape = (self.channels, 1, *self.kernel)
        self.blob_shapes = [self.weight_shape, (self.channels,)] if self.bias_term else [self.weight_shape]
        for filler, blob_shape in zip((param.weight_filler, param.bias_filler), self.blob_shapes):
            check_filler(self, filler, blob_shape)

    def _has_pair(self, name: str) -> bool:
        param = self.layer.convolution_param
        return bool(param.HasField(f"{name}_h") and param.HasField(f"{name}_w"))

    def _sizes(self, name: str, field: str) -> Shape:
        """The height and the width from the `_h` and `_w` fields if both are there, or else from the list."""
        param = self.layer.convolution_param
        if self._has_pair(name):
            return getattr(param, f"{name}_h"), getattr(param, f"{name}_w")
        values = tuple(getattr(param, field))
        if not values:
            raise Unrunnable(f"ConvolutionDepthwise has no default {field}, and reads past the empty list; give one")
        return (*values, *values)[:2]

    def check_values(self, call: Call) -> None:
        if any(self.pad) and not np.isfinite(call.blobs[0]).all():
            raise Undefined(
                "a weight that is NaN or infinite meets the padding, which the fork skips and convolution operators "
                "multiply; no port is held to either"
            )

    def gradient_is_defined(self, call: Call) -> bool:
        """In the weights' gradient it is the top diff that meets the padding."""
        return not (any(self.pad) and call.top_diffs and not np.isfinite(call.top_diffs[0]).all())

    def rules_in_play(self, call: Call) -> Iterator[str]:
        param = self.layer.convolution_param
        yield from (rule for rule in super().rules_in_play(call) if rule not in _ONLY_IN_CONVOLUTION)
        if (param.num_output, param.group, param.axis) != (self.channels, self.channels, 1):
            yield "convolution_depthwise.unread-fields"
        if len(self.shapes[0]) < 4:
            yield "convolution_depthwise.fewer-axes"
        lists = {"kernel": param.kernel_size, "stride": param.stride, "pad": param.pad}
        has_both = any(
            values and (param.HasField(f"{name}_h") or param.HasField(f"{name}_w")) for name, values in lists.items()
        )
        if has_both or max(map(len, [*lists.values(), param.dilation])) > 2:
            yield "convolution_depthwise.surplus-sizes"

    def rounding(self, call: Call, answer: Outputs, output: str, index: int) -> Rounding:
        if len(self.shapes[0]) == 4:
            return super().rounding(call, answer, output, index)
        with_four_axes = replace(call, bottoms=[call.bottoms[0].reshape(self.image_shape)])
        rounding = with_four_axes.definition.rounding(with_four_axes, answer, output, index)
        if output != "bottom_diffs":
            return rounding
        return replace(rounding, size=np.broadcast_to(rounding.size, self.image_shape).reshape(self.shapes[0]))
