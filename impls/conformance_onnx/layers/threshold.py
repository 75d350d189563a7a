from conformance.layers.bvlc.threshold import Threshold
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Threshold, x: Value) -> Pass:
    return [(x > layer.threshold).cast()], None
