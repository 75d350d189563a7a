from collections.abc import Callable

import numpy as np

from conformance.layers.bvlc._windows import Side, Windows
from conformance.layers.bvlc.pooling import Pooling
from conformance.layers.tolerance import FLT_MAX
from conformance.schema.blobs import Array, Shape
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def _divisors(windows: Windows) -> Array:
    """What AVE divides each window's sum by: its area, with the padding but without the overhang."""
    return np.outer(windows.rows.extents, windows.columns.extents).astype(np.float32)


def _operator(g: Graph, method: str, windows: Windows, bottom: Value) -> Value:
    """The ordinary operators. Runtimes disagree about `ceil_mode`, so the overhang is padding at the end."""
    if windows.is_global:
        return g.GlobalMaxPool(bottom) if method == "MAX" else g.GlobalAveragePool(bottom)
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
    cells = np.maximum(side.starts, 0)[:, None] + np.arange(min(side.kernel, side.size))
    return np.where(cells < np.minimum(side.starts + side.kernel, side.size)[:, None], cells * step, outside)


def pool(
    g: Graph, method: str, windows: Windows, bottom: Value, shape: Shape, with_mask: bool = False
) -> tuple[list[Value], Callable[[Value], Value] | None]:
    """The top and any mask, and the function from the top's diff to the bottom's.

    ONNX's pooling leaves ties, NaN and empty windows open, so the cells are gathered from the flattened
    planes. One more cell at the end of each plane stands for everything outside it.
    """
    if g.inference and not (with_mask or windows.has_empty):
        return [_operator(g, method, windows, bottom)], None
    outside = shape[2] * shape[3]
    rows, columns = _offsets(windows.rows, shape[3], outside), _offsets(windows.columns, 1, outside)
    indices = g.Min(g.Add(rows[:, None, :, None], columns[:, None]), outside).reshape([0, 0, -1])
    planes = g.Pad(bottom.reshape([0, 0, -1]), [0, 0, 0, 0, 0, 1], -FLT_MAX if method == "MAX" else 0.0)

    def scatter(diffs: Value, targets: Value) -> Value:
        zeros = g.ConstantOfShape([*shape[:2], outside + 1])
        sums = g.ScatterElements(zeros, targets.reshape([0, 0, -1]), diffs.reshape([0, 0, -1]), axis=2, reduction="add")
        return g.Slice(sums, [0], [outside], [2]).reshape(shape)

    if method == "AVE":
        cells, divisors = g.Gather(planes, indices, axis=2), _divisors(windows)

        def backward(diff: Value) -> Value:
            every = g.Shape(cells)
            return scatter(g.Expand(g.Unsqueeze(diff / divisors, [4]), every), g.Expand(indices, every))

        return [cells.sum([4]) / divisors], backward

    cells = g.Gather(g.Where(planes > -FLT_MAX, planes, -FLT_MAX), indices, axis=2)
    top = g.ReduceMax(cells, [4], keepdims=0)

    def winners() -> Value:
        return g.ReduceMin(g.Where(g.Equal(cells, g.Unsqueeze(top, [4])), indices, outside), [4], keepdims=0)

    masks = [g.Where(top > -FLT_MAX, winners().cast(), -1.0)] if with_mask else []
    return [top, *masks], lambda diff: scatter(diff, winners())


def build(g: Graph, layer: Pooling, bottom: Value) -> Pass:
    tops, backward = pool(g, layer.method, layer.windows, bottom, layer.shapes[0], layer.has_mask)
    return tops, (lambda diff, *_: [backward(diff)]) if backward else None
