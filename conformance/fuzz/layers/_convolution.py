"""The cases of Convolution, Deconvolution and Im2col."""

import math
from typing import Any

from conformance.fuzz.draw import Draw
from conformance.fuzz.layers._products import with_values


def _sizes(draw: Draw, name: str, field: str, rank: int, options: tuple[int, ...]) -> dict[str, Any]:
    """One of the ways to write a size for each spatial axis, and rarely one that Caffe rejects."""
    count = draw.choice(1, rank) if name == "kernel" else draw.choice(0, 1, rank)
    if draw.rarely() and draw.chance(3):
        count, options = draw.integer(0, 4), (*options, 0)
    fields: dict[str, Any] = {field: [draw.choice(*options) for _ in range(count)]}
    has_sides = name != "dilation"  # The others can be written as `pad_h` and `pad_w`, for two spatial axes only.
    if has_sides and draw.chance(3 if rank == 2 else 100):
        pair = {f"{name}_{side}": None if draw.chance(12) else draw.choice(*options) for side in "hw"}
        return pair | fields if draw.rarely() else pair
    return fields


def _channels(draw: Draw, group: int) -> int:
    """A multiple of `group`, or very rarely one more."""
    wanted = draw.grown(group * draw.integer(1, 3 if group == 1 else 2))
    channels = math.ceil(wanted / group) * group
    return channels + 1 if draw.chance(60) else channels


def _channel_axis(draw: Draw, batch_axes: int, rank: int) -> int:
    """The axis after the batch axes, counted from either end, or rarely any other."""
    if draw.rarely():
        return draw.axis(rank)
    return batch_axes - rank if draw.chance(4) else batch_axes


def sliding_case(draw: Draw, layer_type: str) -> dict[str, Any]:
    rank, group = draw.choice(2, 2, 2, 2, 1, 1, 3, 0, 4), draw.choice(1, 1, 2, 3)
    batch = tuple(draw.integer(1, 2) for _ in range(draw.choice(1, 1, 1, 0, 2)))
    if draw.large and draw.chance(4):  # Depthwise.
        channels = outputs = group = draw.grown(group)
    else:
        channels, outputs = _channels(draw, group), _channels(draw, group)
    largest = {0: 1, 1: 9, 2: 6, 3: 4, 4: 3}[rank]
    kernels: tuple[int, ...]
    if draw.large and rank < 3:  # The kernels that have paths of their own, and an image that holds them.
        kernels = (1, 3, 3, 3, 2, 4, 5, 7)
        image = [draw.integer(5, largest + 4) for _ in range(rank)]
    else:
        kernels = (1, 2, 2, 3, 3, 4) if rank < 3 else (1, 2)
        # The sizes count down, so that a case shrinks towards an image that still holds its kernel.
        image = [largest + 1 - draw.integer(1, largest) for _ in range(rank)]
    image = [draw.grown(size) for size in image]
    shape = (*map(draw.grown, batch), channels, *image)
    param = {
        "num_output": 0 if draw.chance(100) else outputs,
        "group": group,
        "axis": _channel_axis(draw, len(batch), len(shape)),
        "bias_term": draw.maybe(False, True),
        "force_nd_im2col": draw.chance(5),
        "engine": "CUDNN" if draw.rarely() else None,
        **_sizes(draw, "kernel", "kernel_size", rank, kernels),
        **_sizes(draw, "stride", "stride", rank, (1, 2, 3, 5) if rank < 3 and not draw.large else (1, 2)),
        **_sizes(draw, "pad", "pad", rank, (0, 1, 1, 2, 3) if rank < 3 else (0, 1)),
        **_sizes(draw, "dilation", "dilation", rank, (1, 1, 2, 2, 2, 3, 0)),
    }
    shapes = [shape]
    if draw.chance(60 if layer_type == "Im2col" else 6):  # Im2col rejects a second bottom.
        shapes.append(shape)
    if draw.chance(60):
        shapes.append(draw.shape())
    tops = len(shapes) + 1 if draw.chance(100) else len(shapes)
    return with_values(draw, {"type": layer_type, "convolution_param": param}, shapes, tops)
