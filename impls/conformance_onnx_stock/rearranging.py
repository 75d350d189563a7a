from collections.abc import Callable
from typing import Any

from conformance import Call
from conformance_onnx.graph import INT64, Graph, Value
from conformance_stock import axis_or_dim, crop_offsets, index, reshaped, slice_sizes


def arg_max(g: Graph, call: Call, x: Value) -> Value:
    param, shape = call.layer.argmax_param, call.bottoms[0].shape
    if param.HasField("axis"):
        values, indices = g.nodes("TopK", 2, x, [param.top_k], axis=param.axis)
        return values if param.out_max_val else indices
    values, indices = g.nodes("TopK", 2, x.reshape([0, 1, -1]), [param.top_k])
    top = g.Concat(indices.cast(), values, axis=1) if param.out_max_val else indices
    return top.reshape([0, 0, 0] + [1] * (len(shape) - 3))


def crop(g: Graph, call: Call, x: Value, reference: Value) -> Value:
    offsets = crop_offsets(call.layer.crop_param, call.bottoms[0].shape)
    ends = [offset + call.bottoms[1].shape[axis] for axis, offset in offsets.items()]
    return g.Slice(x, list(offsets.values()), ends, list(offsets))


def filter_(g: Graph, call: Call, *bottoms: Value) -> list[Value]:
    kept = ~g.Equal(bottoms[-1].reshape([-1]), 0.0)
    return [g.Compress(x, kept, axis=0) for x in bottoms[:-1]]


def flatten(g: Graph, call: Call, x: Value) -> Value:
    param, shape = call.layer.flatten_param, call.bottoms[0].shape
    return x.reshape([*shape[: index(param.axis, shape)], -1, *shape[index(param.end_axis, shape) + 1 :]])


def slice_(g: Graph, call: Call, x: Value) -> list[Value]:
    axis = axis_or_dim(call.layer.slice_param, "slice_dim")
    return g.nodes("Split", call.top_count, x, slice_sizes(call, axis), axis=axis)


def tile(g: Graph, call: Call, x: Value) -> Value:
    param, shape = call.layer.tile_param, call.bottoms[0].shape
    return g.Tile(x, [param.tiles if axis == index(param.axis, shape) else 1 for axis in range(len(shape))])


LAYERS: dict[str, Callable[..., Any]] = {
    "ArgMax": arg_max,
    "BatchReindex": lambda g, call, x, rows: g.Gather(x, rows.cast(INT64)),
    "Concat": lambda g, call, *bottoms: g.Concat(*bottoms, axis=axis_or_dim(call.layer.concat_param, "concat_dim")),
    "Crop": crop,
    "Filter": filter_,
    "Flatten": flatten,
    "Parameter": lambda g, call, blob: blob,
    "Reshape": lambda g, call, x: x.reshape(reshaped(call.layer.reshape_param, call.bottoms[0].shape)),
    "Silence": lambda g, call, *bottoms: [],
    "Slice": slice_,
    "Split": lambda g, call, x: [x] * call.top_count,
    "Tile": tile,
}
