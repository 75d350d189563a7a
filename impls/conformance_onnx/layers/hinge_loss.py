from conformance.layers.bvlc.hinge_loss import HingeLoss
from conformance_onnx.graph import INT64, Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._losses import label_column, total


def build(g: Graph, layer: HingeLoss, scores: Value, label_values: Value) -> Pass:
    labels = label_column(g, layer, label_values).cast(INT64)
    signs = g.Where(g.Equal(g.Range(0, layer.item_size, 1), labels), -1.0, 1.0)
    excess = 1.0 + signs * scores.reshape(layer.rows)
    active = excess > 0.0
    hinges = g.Where(active, excess, 0.0)

    def backward(weight: Value) -> list[Value]:
        slopes, factor = (hinges, 2.0) if layer.squared else (active.cast(), 1.0)
        return [(signs * slopes * (weight * (factor / layer.batch))).reshape(layer.shapes[0])]

    return [total(hinges * hinges if layer.squared else hinges) / float(layer.batch)], backward
