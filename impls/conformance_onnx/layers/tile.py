from conformance.layers.bvlc.tile import Tile
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Tile, bottom: Value) -> Pass:
    top = g.Tile(bottom, layer.repeats)
    return [top], lambda diff: [diff.reshape(layer.folded).sum([1]).reshape(layer.shapes[0])]
