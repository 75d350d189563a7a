from conformance.layers.bvlc.embed import Embed
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: Embed, indices: Value, weights: Value, bias: Value | None = None) -> Pass:
    rows = indices.cast(INT64)
    top = g.Gather(weights, rows)

    def backward(diff: Value) -> list[Value]:
        diff = diff.reshape([-1, layer.num_output])
        targets = g.Expand(rows.reshape([-1, 1]), [1, layer.num_output])
        weight_diff = g.ScatterElements(g.Expand(0.0, layer.blob_shapes[0]), targets, diff, reduction="add")
        return [weight_diff] if bias is None else [weight_diff, diff.sum([0])]

    return [top if bias is None else top + bias], backward
