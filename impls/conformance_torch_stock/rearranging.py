from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from conformance import Call
from conformance_stock import axis_or_dim, crop_offsets, reshaped, slice_sizes


def arg_max(call: Call, x: Tensor) -> Tensor:
    param = call.layer.argmax_param
    if param.HasField("axis"):
        values, indices = x.topk(param.top_k, param.axis)
        return values if param.out_max_val else indices
    values, indices = x.reshape(len(x), 1, -1).topk(param.top_k)
    top = torch.cat([indices, values], 1) if param.out_max_val else indices
    return top.reshape(*top.shape, *[1] * (x.dim() - 3))


def crop(call: Call, x: Tensor, reference: Tensor) -> Tensor:
    for axis, offset in crop_offsets(call.layer.crop_param, x.shape).items():
        x = x.narrow(axis, offset, reference.shape[axis])
    return x


def slice_(call: Call, x: Tensor) -> tuple[Tensor, ...]:
    axis = axis_or_dim(call.layer.slice_param, "slice_dim")
    return torch.split(x, slice_sizes(call, axis), axis)


def tile(call: Call, x: Tensor) -> Tensor:
    repeats = [1] * x.dim()
    repeats[call.layer.tile_param.axis] = call.layer.tile_param.tiles
    return x.repeat(repeats)


LAYERS: dict[str, Callable[..., Any]] = {
    "ArgMax": arg_max,
    "BatchReindex": lambda call, x, rows: x.index_select(0, rows.long()),
    "Concat": lambda call, *bottoms: torch.cat(bottoms, axis_or_dim(call.layer.concat_param, "concat_dim")),
    "Crop": crop,
    "Filter": lambda call, *bottoms: [x[bottoms[-1].flatten() != 0] for x in bottoms[:-1]],
    "Flatten": lambda call, x: x.flatten(call.layer.flatten_param.axis, call.layer.flatten_param.end_axis),
    "Parameter": lambda call, blob: blob,
    "Reshape": lambda call, x: x.reshape(reshaped(call.layer.reshape_param, x.shape)),
    "Silence": lambda call, *bottoms: [],
    "Slice": slice_,
    "Split": lambda call, x: [x] * call.top_count,
    "Tile": tile,
}
