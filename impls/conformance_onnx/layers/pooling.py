from collections.abc import Callable

import numpy as np

from conformance.layers.bvlc._windows import Side, Windows
from conformance.layers.bvlc.pooling import Pooling
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array, Shape
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._free_pooling import (
    FreeSide,
    free_divisors,
    free_offsets,
    free_operator,
    free_sides,
    keeps_empty_windows,
)


def _starts(side: Side) -> Array:
    """Where each window starts. The padding lies before 0."""
    return np.arange(side.count) * side.stride - side.pad


def _divisors(windows: Windows) -> Array:
    """What AVE divides each window's sum by: its area with the padding, but without what overhangs the padding."""
    heights, widths = [np.minimum(side.kernel, side.size + side.pad - _starts(side)) for side in windows]
    return np.outer(heights, widths).astype(np.float32)


def whole_plane(g: Graph, method: str, bottom: Value) -> Value:
    return g.GlobalMaxPool(bottom) if method == "MAX" else g.GlobalAveragePool(bottom)


def _operator(g: Graph, method: str, windows: Windows, bottom: Value) -> Value:
    """The ordinary operators. Runtimes disagree about `ceil_mode`, so the overhang is padding at the end."""
    if windows.is_global:
        return whole_plane(g, method, bottom)
    options = {
        "kernel_shape": [side.kernel for side in windows],
        "strides": [side.stride for side in windows],
        "pads": [side.pad for side in windows] + [side.pad + side.overhang for side in windows],
    }
    if method == "MAX":
        return g.MaxPool(bottom, **options)
    is_padded = any(side.pad for side in windows)
    top = g.AveragePool(bottom, count_include_pad=int(is_padded), **options)
    if is_padded and any(side.overhang for side in windows):  # The overhang has been counted too.
        return top * (windows.rows.kernel * windows.columns.kernel / _divisors(windows))
    return top


def _offsets(side: Side, step: int, outside: int) -> Array:
    """(windows, cells): `step` times the position of each cell of each window, or `outside`."""
    cells = np.maximum(_starts(side), 0)[:, None] + np.arange(min(side.kernel, side.size))
    ends = np.minimum(_starts(side) + side.kernel, side.size)
    return np.where(cells < ends[:, None], cells * step, outside)


def _planes(g: Graph, method: str, bottom: Value) -> Value:
    """The flattened planes. One more cell at the end of each stands for everything outside it."""
    return g.Pad(bottom.reshape([0, 0, -1]), [0, 0, 0, 0, 0, 1], -FLT_MAX if method == "MAX" else 0.0)


def _maxima(
    g: Graph, planes: Value, indices: Value, outside: Value | int, with_mask: bool
) -> tuple[list[Value], Callable[[], Value]]:
    """The top and any mask, and a function that adds the index of the first cell with each window's maximum."""
    cells = g.Gather(g.Where(planes > -FLT_MAX, planes, -FLT_MAX), indices, axis=2)
    top = g.ReduceMax(cells, [4], keepdims=0)

    def winners() -> Value:
        return g.ReduceMin(g.Where(g.Equal(cells, g.Unsqueeze(top, [4])), indices, outside), [4], keepdims=0)

    masks = [g.Where(top > -FLT_MAX, winners().cast(), -1.0)] if with_mask else []
    return [top, *masks], winners


def pool_at_any_size(g: Graph, method: str, sides: list[FreeSide], bottom: Value, with_mask: bool) -> list[Value]:
    """The tops of `pool`, with the cells of each window worked out when the graph runs."""
    outside = sides[0].size * sides[1].size
    rows, columns = free_offsets(g, sides[0], sides[1].size, outside), free_offsets(g, sides[1], 1, outside)
    indices = g.Min(g.Unsqueeze(rows, [1, 3]) + g.Unsqueeze(columns, [1]), outside).reshape([0, 0, -1])
    planes = _planes(g, method, bottom)
    if method == "AVE":
        return [g.Gather(planes, indices, axis=2).sum([4]) / free_divisors(g, sides)]
    return _maxima(g, planes, indices, outside, with_mask)[0]


def pool(
    g: Graph, method: str, windows: Windows, bottom: Value, shape: Shape, with_mask: bool = False
) -> tuple[list[Value], Callable[[Value], Value] | None]:
    """The top and any mask, and the function from the top's diff to the bottom's.

    ONNX's pooling leaves ties, NaN and empty windows open, so the cells are gathered from the flattened planes.
    """
    if g.inference and not (with_mask or windows.has_empty):
        return [_operator(g, method, windows, bottom)], None
    outside = shape[2] * shape[3]
    rows, columns = _offsets(windows.rows, shape[3], outside), _offsets(windows.columns, 1, outside)
    indices = g.Min(g.Add(rows[:, None, :, None], columns[:, None]), outside).reshape([0, 0, -1])
    planes = _planes(g, method, bottom)

    def scatter(diffs: Value, targets: Value) -> Value:
        zeros = g.ConstantOfShape([*shape[:2], outside + 1])
        sums = g.ScatterElements(zeros, targets.reshape([0, 0, -1]), diffs.reshape([0, 0, -1]), axis=2, reduction="add")
        return g.Slice(sums, [0], [outside], [2]).reshape(shape)

    if method == "AVE":
        cells, divisors = g.Gather(planes, indices, axis=2), _divisors(windows)

        def backward(diff: Value) -> Value:
            cells_shape = g.Shape(cells)
            return scatter(g.Expand(g.Unsqueeze(diff / divisors, [4]), cells_shape), g.Expand(indices, cells_shape))

        return [cells.sum([4]) / divisors], backward

    tops, winners = _maxima(g, planes, indices, outside, with_mask)
    return tops, lambda diff: scatter(diff, winners())


def _dynamic_tops(g: Graph, layer: Pooling, bottom: Value) -> list[Value]:
    if layer.has_mask or keeps_empty_windows(layer):
        return pool_at_any_size(g, layer.method, free_sides(g, layer, bottom), bottom, layer.has_mask)
    if layer.layer.pooling_param.global_pooling:
        return [whole_plane(g, layer.method, bottom)]
    return [free_operator(g, layer, bottom)]


def build(g: Graph, layer: Pooling, bottom: Value) -> Pass:
    if g.dynamic:
        return _dynamic_tops(g, layer, bottom), None
    tops, backward = pool(g, layer.method, layer.windows, bottom, layer.shapes[0], layer.has_mask)
    if backward is None:
        return tops, None
    return tops, lambda diff, *unread: [backward(diff)]
