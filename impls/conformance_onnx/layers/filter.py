from conformance.layers.bvlc.filter import Filter
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Filter, *bottoms: Value) -> Pass:
    *filtered, selector = bottoms
    kept = ~g.Equal(selector.reshape([-1]), 0.0)

    def backward(*diffs: Value) -> list[Value]:
        rows = g.Transpose(g.NonZero(kept))
        return [g.ScatterND(g.ConstantOfShape(shape), rows, diff) for shape, diff in zip(layer.shapes, diffs)]

    return [g.Compress(bottom, kept, axis=0) for bottom in filtered], backward
