from conformance.layers.bvlc.split import Split
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Split, bottom: Value) -> Pass:
    return [bottom] * layer.top_count, lambda *diffs: [g.Sum(*diffs)]
