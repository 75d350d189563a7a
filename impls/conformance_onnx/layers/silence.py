from conformance.layers.bvlc.silence import Silence
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Silence, *bottoms: Value) -> Pass:
    return [], lambda: [g.ConstantOfShape(shape) for shape in layer.shapes]
