"""The `onnx` backend: each call becomes one graph that holds all of its arithmetic."""

from collections.abc import Callable
from functools import partial
from typing import Any

import onnx

from conformance import Call
from conformance_onnx.graph import Dims, Graph, Value
from conformance_onnx.layers import build_layer
from conformance_onnx.port import OnnxPort


def export_call(call: Call, declare_shapes: bool = True) -> onnx.ModelProto:
    """The call's layer as a graph for these shapes, with inputs and outputs named as `OnnxPort` reads them.

    No input's values are built in. The gradients are outputs too when the call has `top_diffs`.
    """
    layer, g = call.definition, Graph(declare_shapes=declare_shapes)
    bottoms = [g.input(f"bottom_{i}", shape) for i, shape in enumerate(layer.shapes)]
    blobs = [g.input(f"blob_{i}", shape) for i, shape in enumerate(layer.blob_shapes)]
    values, backward = build_layer(g, layer, *bottoms, *blobs)

    top_shapes: list[Dims] = list(layer.top_shapes)
    if layer.tops_follow_values:
        top_shapes = [("rows", *shape[1:]) for shape in layer.top_shapes]
    declared = [(f"top_{i}", shape) for i, shape in enumerate(top_shapes)]
    if layer.updates_blobs:
        declared += [(f"updated_blob_{i}", shape) for i, shape in enumerate(layer.blob_shapes)]
    if call.top_diffs is not None and backward is not None:
        diffs: list[Value] = [g.input(f"top_diff_{i}", shape) for i, shape in enumerate(top_shapes)]
        values = values + backward(*diffs)
        declared += [(f"bottom_diff_{i}", layer.shapes[i]) for i in layer.gradient_bottoms]
        declared += [(f"blob_diff_{i}", layer.blob_shapes[i]) for i in layer.gradient_blobs]
    return g.finish({name: (value, shape) for (name, shape), value in zip(declared, values, strict=True)})


class OnnxBackend(OnnxPort):
    name = "onnx"

    def function(self, call: Call) -> Callable[..., Any]:
        # Without declared shapes a session starts sooner, and many cases can share it.
        return partial(export_call, declare_shapes=False)
