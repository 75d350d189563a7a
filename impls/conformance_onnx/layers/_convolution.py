"""Convolution and its transpose: ONNX's operators where they apply, and otherwise products with columns."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import Any

from conformance.layers.bvlc._convolution import Filtering, Sliding
from conformance.schema.blobs import Shape
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def to_columns(g: Graph, layer: Sliding, image: Value) -> Value:
    """One row for each plane of the image, holding its value at each tap and then each position."""
    planes = g.Pad(image.reshape([-1, math.prod(layer.image)]), [0, 0, 0, 1])
    return g.Gather(planes, layer.cells(), axis=1)


def from_columns(g: Graph, layer: Sliding, columns: Value) -> Value:
    """The transpose of `to_columns`: one row for each plane, with the sum of what falls on each cell."""
    size, cells = math.prod(layer.image), layer.cells()
    columns = columns.reshape([-1, cells.size])
    zeros = g.Expand(0.0, g.Concat(g.Shape(columns, end=1), [size + 1], axis=0))
    sums = g.ScatterElements(zeros, g.Expand(cells, g.Shape(columns)), columns, axis=1, reduction="add")
    return g.Slice(sums, [0], [size], [1])


def _reshaped(value: Value, shape: Shape, wanted: Shape, is_batch: bool = True) -> Value:
    """A value of `shape` in the shape `wanted`, with a node only if they differ. A batch keeps its size free."""
    if shape == wanted:
        return value
    return value.reshape([-1, *wanted[1:]] if is_batch else wanted)


def _attributes(layer: Filtering) -> dict[str, Any]:
    return {
        "kernel_shape": layer.kernel,
        "strides": layer.stride,
        "pads": layer.pad + layer.pad_end,
        "dilations": layer.dilation,
        "group": layer.group,
    }


def _matrices(layer: Filtering, values: Value, rows: int) -> Value:
    """Columns or responses as (item, group, row, position)."""
    return values.reshape([-1, layer.group, rows // layer.group, math.prod(layer.positions)])


def _columns(g: Graph, layer: Filtering, image: Value) -> Value:
    return _matrices(layer, to_columns(g, layer, image), layer.image_channels * layer.taps)


def _filters(layer: Filtering, weights: Value) -> Value:
    return weights.reshape([layer.group, layer.filters // layer.group, -1])


def _biased(values: Value, shape: Shape, bias: Value | None) -> Value:
    values = values.reshape([-1, *shape[1:]])
    return values if bias is None else values + bias.reshape([-1] + [1] * (len(shape) - 2))


def _correlate(g: Graph, layer: Filtering, image: Value, weights: Value, bias: Value | None = None) -> Value:
    if layer.is_ordinary:
        return g.Conv(image, weights, bias, **_attributes(layer))
    return _biased(_filters(layer, weights) @ _columns(g, layer, image), layer.response_shape, bias)


def _spread(g: Graph, layer: Filtering, responses: Value, weights: Value, bias: Value | None = None) -> Value:
    if layer.is_ordinary:
        spare = {"output_padding": layer.spare} if any(layer.spare) else {}
        return g.ConvTranspose(responses, weights, bias, **_attributes(layer), **spare)
    columns = g.Transpose(_filters(layer, weights), perm=[0, 2, 1]) @ _matrices(layer, responses, layer.filters)
    return _biased(from_columns(g, layer, columns), layer.image_shape, bias)


def _weight_diff(g: Graph, layer: Filtering, image: Value, responses: Value) -> Value:
    columns = g.Transpose(_columns(g, layer, image), perm=[0, 1, 3, 2])
    return (_matrices(layer, responses, layer.filters) @ columns).sum([0]).reshape(layer.blob_shapes[0])


def build_filtering(g: Graph, layer: Filtering, inputs: Sequence[Value]) -> Pass:
    """Convolution correlates forward and spreads backward; Deconvolution does the reverse."""
    bottoms, (weights, *bias) = inputs[: layer.top_count], inputs[layer.top_count :]
    weights = _reshaped(weights, layer.blob_shapes[0], layer.weight_shape, is_batch=False)
    to_top: Callable[..., Value]
    to_bottom: Callable[..., Value]
    if layer.transposed:
        to_top, to_bottom = _spread, _correlate
        source, target = layer.response_shape, layer.image_shape
    else:
        to_top, to_bottom = _correlate, _spread
        source, target = layer.image_shape, layer.response_shape
    bottom_shape, top_shape = layer.shapes[0], layer.top_shapes[0]
    tops = [to_top(g, layer, _reshaped(bottom, bottom_shape, source), weights, *bias) for bottom in bottoms]

    def backward(*diffs: Value) -> list[Value]:
        gradients = [
            to_bottom(g, layer, _reshaped(diff, top_shape, target), weights).reshape(bottom_shape) for diff in diffs
        ]
        images, responses = (diffs, bottoms) if layer.transposed else (bottoms, diffs)
        gradients.append(reduce(add, (_weight_diff(g, layer, *pair) for pair in zip(images, responses))))
        if bias:
            gradients.append(reduce(add, diffs).sum([i for i in range(len(top_shape)) if i != layer.axis]))
        return gradients

    return [_reshaped(top, target, top_shape) for top in tops], backward
