"""How the `torch-stock` and `onnx-stock` ports read a layer's parameters.

It follows Caffe's documentation, as a porter would, and deliberately not the harness's definitions.
Nothing is validated here: the stock ports reject only what their frameworks reject.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from conformance import Call
from conformance.schema import Message, enum_name, optional

Shape = Sequence[int]


class Window(NamedTuple):
    """One value per spatial axis in each field."""

    kernel: list[int]
    stride: list[int]
    pad: list[int]
    dilation: list[int]


def _pair(param: Message, name: str) -> list[int]:
    """A size as the fields `name_h` and `name_w` give it, or nothing if both are absent."""
    sides = (f"{name}_h", f"{name}_w")
    return [getattr(param, side) for side in sides] if any(map(param.HasField, sides)) else []


def convolution_window(param: Message, axes: int) -> Window:
    def per_axis(values: Sequence[int], default: int) -> list[int]:
        if not values:
            return [default] * axes
        if len(values) == 1:
            return [values[0]] * axes
        return list(values)

    return Window(
        _pair(param, "kernel") or per_axis(param.kernel_size, 0),
        _pair(param, "stride") or per_axis(param.stride, 1),
        _pair(param, "pad") or per_axis(param.pad, 0),
        per_axis(param.dilation, 1),
    )


def pooling_window(param: Message, shape: Shape) -> Window:
    return Window(
        list(shape[2:]) if param.global_pooling else _pair(param, "kernel") or [param.kernel_size] * 2,
        _pair(param, "stride") or [param.stride] * 2,
        _pair(param, "pad") or [param.pad] * 2,
        [1, 1],
    )


def index(axis: int, shape: Shape) -> int:
    """A possibly negative axis as an index."""
    return range(len(shape))[axis]


def folded(shape: Shape, axis: int) -> list[int]:
    """All axes before `axis`, `axis` itself, and all after it."""
    axis = index(axis, shape)
    return [math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])]


def axis_or_dim(param: Message, older: str) -> int:
    """The axis of Concat or Slice, each of which has an older name for it."""
    return int(getattr(param, older) if param.HasField(older) else param.axis)


def is_training(call: Call) -> bool:
    return (enum_name(call.layer, "phase") if call.layer.HasField("phase") else call.phase) == "TRAIN"


def uses_global_stats(call: Call) -> bool:
    stated = optional(call.layer.batch_norm_param, "use_global_stats")
    return not is_training(call) if stated is None else bool(stated)


def aligned(operand: Shape, shape: Shape, axis: int) -> list[int]:
    """The shape in which the operand of Scale or Bias broadcasts from `axis` on."""
    if not operand:
        return []
    axes_after = len(shape) - index(axis, shape) - len(operand)
    return [*operand] + [1] * axes_after


def reshaped(param: Message, shape: Shape) -> list[int]:
    """The top shape of Reshape, which may still hold a -1."""
    start = param.axis if param.axis >= 0 else len(shape) + param.axis + 1
    end = len(shape) if param.num_axes == -1 else start + param.num_axes
    sizes = [size or shape[start + i] for i, size in enumerate(param.shape.dim)]  # A 0 copies the bottom's size.
    return [*shape[:start], *sizes, *shape[end:]]


def crop_offsets(param: Message, shape: Shape) -> dict[int, int]:
    """The offset on each cropped axis."""
    axes = range(index(param.axis, shape), len(shape))
    offsets = param.offset if len(param.offset) > 1 else list(param.offset or [0]) * len(axes)
    return dict(zip(axes, offsets, strict=True))


def slice_sizes(call: Call, axis: int) -> list[int]:
    points, size = call.layer.slice_param.slice_point, call.bottoms[0].shape[axis]
    if not points:
        return [size // call.top_count] * call.top_count
    return [end - start for start, end in zip([0, *points], [*points, size])]


def fixed_divisor(param: Message, positions: int, batch: int, default: str = "VALID") -> int | None:
    """What `loss_param` divides by, or None for the mean over the labels that are not ignored."""
    mode = default
    if param.HasField("normalization"):
        mode = enum_name(param, "normalization")
    elif param.HasField("normalize"):
        mode = "VALID" if param.normalize else "BATCH_SIZE"
    return {"VALID": None, "FULL": positions, "BATCH_SIZE": batch, "NONE": 1}[mode]
