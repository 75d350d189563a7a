from conformance.layers.bvlc.clip import Clip
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Clip, x: Value) -> Pass:
    if g.inference:
        return [g.Clip(x, layer.min, layer.ceiling)], None
    below = g.Where(x > layer.max, layer.max, x)
    top = g.Where(below > layer.min, below, layer.min)
    return [top], lambda diff: [diff * ((x >= layer.min) & (x <= layer.max)).cast()]
