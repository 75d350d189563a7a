from conformance.layers.bvlc.inner_product import InnerProduct
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass


def build(g: Graph, layer: InnerProduct, bottom: Value, weights: Value, bias: Value | None = None) -> Pass:
    rows = bottom if layer.shapes[0] == (layer.rows, layer.inputs) else g.Flatten(bottom, axis=layer.axis)
    top = g.Gemm(rows, weights, bias, transB=int(not layer.transpose))

    def backward(diff: Value) -> list[Value]:
        diff = diff.reshape([layer.rows, layer.num_output])
        bottom_diff = g.Gemm(diff, weights, transB=int(layer.transpose)).reshape(layer.shapes[0])
        weight_diff = g.Gemm(rows, diff, transA=1) if layer.transpose else g.Gemm(diff, rows, transA=1)
        if bias is None:
            return [bottom_diff, weight_diff]
        return [bottom_diff, weight_diff, diff.sum([0])]

    if g.dynamic and layer.axis > 1:
        return [g.Reshape(top, g.Concat(bottom.sizes(0, layer.axis), [layer.num_output], axis=0))], None
    return [top if layer.axis == 1 else top.reshape([-1, *layer.top_shapes[0][1:]])], backward
