from conformance.layers.bvlc.slice import Slice
from conformance_onnx.graph import END, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Slice, bottom: Value) -> Pass:
    axis, points = layer.axis, layer.points
    if not points:
        tops = g.nodes("Split", layer.top_count, bottom, axis=axis, num_outputs=layer.top_count)
    elif axis and not g.dynamic:
        tops = g.nodes("Split", layer.top_count, bottom, layer.sizes, axis=axis)
    else:  # The last top takes the rest of an axis of any size.
        tops = [g.Slice(bottom, [start], [stop], [axis]) for start, stop in zip([0, *points], [*points, END])]
    return tops, lambda *diffs: [g.Concat(*diffs, axis=axis)]
