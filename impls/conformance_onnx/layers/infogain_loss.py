from conformance.layers.bvlc.infogain_loss import InfogainLoss
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._classes import class_labels, fold
from conformance_onnx.layers._losses import floored, loss_divisor, total
from conformance_onnx.layers.softmax import probabilities


def build(g: Graph, layer: InfogainLoss, scores: Value, label_values: Value, matrix: Value | None = None) -> Pass:
    matrix = (matrix or g.constant(layer.source_matrix)).reshape((layer.classes, -1))
    labels, counted = class_labels(g, layer, label_values)
    prob = probabilities(g, fold(layer, scores), 1)
    rows = g.Transpose(g.Gather(matrix, g.Squeeze(labels, [1])), perm=[0, 2, 1])
    losses = g.Where(counted, rows * g.Log(floored(g, prob)), 0.0)
    divisor = loss_divisor(g, layer, counted)

    def backward(weight: Value, *unread: Value) -> list[Value]:
        gradient = g.Where(counted, prob * rows.sum([1], keepdims=True) - rows, 0.0)
        return [(gradient * (weight / divisor)).reshape(layer.shapes[0])]

    tops = [-total(losses) / divisor]
    if layer.top_count == 2:
        tops.append(g.Reshape(prob, g.Shape(scores)))
    return tops, backward
