from conformance.layers.bvlc.slice import Slice
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass

END = 2**63 - 1


def build(g: Graph, layer: Slice, bottom: Value) -> Pass:
    axis, points = layer.axis, layer.points
    if not points:
        tops = g.nodes("Split", layer.top_count, bottom, axis=axis, num_outputs=layer.top_count)
    elif axis:
        tops = g.nodes("Split", layer.top_count, bottom, layer.sizes, axis=axis)
    else:  # The last top takes the rest of a batch of any size.
        tops = [g.Slice(bottom, [start], [stop], [0]) for start, stop in zip([0, *points], [*points, END])]
    return tops, lambda *diffs: [g.Concat(*diffs, axis=axis)]
