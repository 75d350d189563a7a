from conformance.layers.bvlc.abs_val import AbsVal
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: AbsVal, x: Value) -> Pass:
    # Sign would give NaN for NaN, where Caffe's sign is 0.
    return [g.Abs(x)], lambda diff: [((x > 0.0).cast() - (x < 0.0).cast()) * diff]
