from conformance.layers.bvlc.concat import Concat
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Concat, *bottoms: Value) -> Pass:
    top = g.Concat(*bottoms, axis=layer.axis)
    return [top], lambda diff: g.nodes("Split", len(bottoms), diff, layer.sizes, axis=layer.axis)
