from conformance.layers.bvlc.batch_reindex import BatchReindex
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: BatchReindex, bottom: Value, indices: Value) -> Pass:
    shape, rows = layer.shapes[0], indices.cast(INT64)

    def backward(diff: Value) -> list[Value]:
        # Not ScatterND, whose threads in ONNX Runtime race on a repeated row.
        targets = g.Expand(rows.reshape([-1] + [1] * (len(shape) - 1)), layer.top_shapes[0])
        return [g.ScatterElements(g.ConstantOfShape(shape), targets, diff, axis=0, reduction="add")]

    return [g.Gather(bottom, rows, axis=0)], backward
