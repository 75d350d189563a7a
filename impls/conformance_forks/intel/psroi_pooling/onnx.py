"""Each bin is a mask of rows and a mask of columns, so its sum is two products. The regions are the last axis."""

import math
from collections.abc import Callable

import numpy as np

from conformance_forks.intel.psroi_pooling.definition import PSROIPooling
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def _rounded(g: Graph, values: Value) -> Value:
    """C's `round`. ONNX's takes halves to the even number."""
    size = g.Abs(values)
    whole = g.Floor(size)
    return g.Sign(values) * (whole + (size - whole >= 0.5).cast())


def _indices(g: Graph, x: Value, axis: int) -> Value:
    """The numbers along an axis, as a column."""
    return g.Unsqueeze(g.Range(0, x.size(axis), 1).cast(), [1])


def _members(g: Graph, layer: PSROIPooling, low: Value, high: Value, cells: Value) -> Value:
    """Along one axis, 1 where a cell is in a bin, as (bin, cell, region)."""
    start, end = _rounded(g, low) * layer.scale, (_rounded(g, high) + 1.0) * layer.scale
    step = g.Max(end - start, 0.1) / float(layer.group_size)
    bins = np.arange(layer.group_size, dtype=np.float32).reshape(-1, 1, 1)
    return ((cells >= g.Floor(step * bins + start)) & (cells < g.Ceil(step * (bins + 1) + start))).cast()


def _sum_apart(g: Graph, add: Callable[[Value], Value], values: Value) -> Value:
    """`add(values)` for a product with masks, whose zeros must not carry NaN or infinity into other sums."""
    if g.inference:
        return add(values)
    below, above = values < math.inf, values > -math.inf
    rising, falling = (g.Where(add((~holds).cast()) > 0.0, math.inf, 0.0) for holds in (below, above))
    return add(g.Where(below & above, values, 0.0)) + rising - falling


def build(g: Graph, layer: PSROIPooling, x: Value, rois: Value) -> Pass:
    rank = len(layer.shapes[0])
    image = x if rank == 4 else g.Unsqueeze(x, list(range(rank, 4)))
    if layer.shapes[1][1:] != (5,):
        rois = g.Slice(rois.reshape([-1]), [0], g.Shape(rois, end=1) * 5).reshape([-1, 5])
    index, xmin, ymin, xmax, ymax = (g.Gather(rois, i, axis=1) for i in range(5))
    rows = g.Unsqueeze(_members(g, layer, ymin, ymax, _indices(g, image, 2)), [1])
    columns = _members(g, layer, xmin, xmax, _indices(g, image, 3))
    areas = g.Max(rows.sum([2]) * columns.sum([1]), 1.0)
    is_its_image = g.Equal(_indices(g, image, 0), g.Floor(g.Abs(index)))
    rows = g.Unsqueeze(is_its_image.cast(), [1, 2, 3, 4]) * rows

    def spread(shares: Value) -> Value:
        return (g.Unsqueeze(shares, [3]) * rows) @ g.Transpose(columns, perm=[0, 2, 1])

    def backward(diff: Value) -> list[Value]:
        return [g.Reshape(_sum_apart(g, spread, g.Transpose(diff, perm=[1, 2, 3, 0]) / areas), g.Shape(x))]

    maps = g.Reshape(image, g.Concat([0, *layer.top_shapes[0][1:]], g.Shape(image, start=2), axis=0))
    sums = _sum_apart(g, lambda values: ((values @ columns) * rows).sum([0, 4]), maps)
    return [g.Transpose(sums / areas, perm=[3, 0, 1, 2])], backward
