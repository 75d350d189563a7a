"""The `onnx` backend: each call becomes one graph that holds all of its arithmetic."""

from functools import lru_cache

import onnx

from conformance import Call, Outputs
from conformance.layers.lookup import EXTRAS
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import build_layer
from conformance_onnx.outline import Dims, Outline
from conformance_onnx.port import OnnxPort, named_inputs, sort_outputs
from conformance_onnx.session import Session, is_small, run_model


def export_call(call: Call) -> onnx.ModelProto:
    """The call's layer as a graph for these shapes, with inputs and outputs named as `OnnxPort` reads them.

    No input's values are built in. The gradients are outputs too when the call has `top_diffs`.
    """
    return _graph(call).model()


def _graph(call: Call) -> Graph:
    """The graph of `export_call`, before it is turned into ONNX's messages."""
    layer, g = call.definition, Graph()
    bottoms = [g.input(f"bottom_{i}", shape) for i, shape in enumerate(layer.shapes)]
    blobs = [g.input(f"blob_{i}", shape) for i, shape in enumerate(layer.blob_shapes)]
    values, backward = build_layer(g, layer, *bottoms, *blobs)

    top_shapes: list[Dims] = list(layer.top_shapes)
    if layer.tops_follow_values:
        top_shapes = [(*shape[: layer.rows_axis], "rows", *shape[layer.rows_axis + 1 :]) for shape in layer.top_shapes]
    declared = [(f"top_{i}", shape) for i, shape in enumerate(top_shapes)]
    if layer.updates_blobs:
        declared += [(f"updated_blob_{i}", shape) for i, shape in enumerate(layer.blob_shapes)]
    if call.top_diffs is not None and backward is not None:
        diffs: list[Value] = [g.input(f"top_diff_{i}", shape) for i, shape in enumerate(top_shapes)]
        values = values + backward(*diffs)
        declared += [(f"bottom_diff_{i}", layer.shapes[i]) for i in layer.gradient_bottoms]
        declared += [(f"blob_diff_{i}", layer.blob_shapes[i]) for i in layer.gradient_blobs]
    for (name, shape), value in zip(declared, values, strict=True):
        g.output(name, value, shape)
    return g


@lru_cache(128)
def _shared_session(outline: Outline) -> Session:
    """Starting a session takes far longer than a small graph runs, so calls share those that they can."""
    return Session(outline.model({}), small=True)


class OnnxBackend(OnnxPort):
    name = "onnx"
    extras = EXTRAS

    def run(self, call: Call) -> Outputs:
        g, given = _graph(call), named_inputs(call)
        feeds = {name: given[name].astype("float32", copy=False) for name, _, _ in g.inputs}
        if self.runtime_name:  # Not every runtime takes a graph without shapes, or sizes that are fed to it.
            return sort_outputs(call, self.run_graph(g.model(), feeds))
        feeds |= g.initializers
        outline = g.general_outline()
        if is_small(feeds):  # A large call's session holds threads, so it is not kept.
            return sort_outputs(call, _shared_session(outline).run(feeds))
        return sort_outputs(call, run_model(outline.model({}), feeds))
