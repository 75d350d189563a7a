from conformance.layers.bvlc.contrastive_loss import DISTANCE_GUARD, ContrastiveLoss
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._losses import label_column, total


def build(g: Graph, layer: ContrastiveLoss, first: Value, second: Value, labels: Value) -> Pass:
    apart = g.Abs(label_column(g, layer, labels)) < 1.0
    difference = first.reshape(layer.rows) - second.reshape(layer.rows)
    squared = (difference * difference).sum([1], keepdims=True)
    span = squared if layer.legacy_version else g.Sqrt(squared)
    shortfall = layer.margin - span
    hinge = g.Where(shortfall < 0.0, 0.0, shortfall)
    losses = g.Where(apart, hinge if layer.legacy_version else hinge * hinge, squared)

    def backward(weight: Value) -> list[Value]:
        push = -1.0 if layer.legacy_version else -shortfall / (span + DISTANCE_GUARD)
        moved = difference * (g.Where(apart, push, 1.0) * (weight / float(layer.batch)))
        gradient = g.Where(~apart | (shortfall > 0.0), moved, 0.0)
        return [gradient.reshape(layer.shapes[0]), -gradient.reshape(layer.shapes[1])]

    return [total(losses) / (2.0 * layer.batch)], backward
