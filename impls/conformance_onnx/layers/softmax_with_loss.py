import math

from conformance.layers.bvlc.softmax_with_loss import SoftmaxWithLoss
from conformance.layers.tolerance import FLT_MIN
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._classes import class_indices, class_labels, fold
from conformance_onnx.layers._losses import loss_divisor, total
from conformance_onnx.layers.softmax import probabilities


def build(g: Graph, layer: SoftmaxWithLoss, scores: Value, label_values: Value) -> Pass:
    labels, counted = class_labels(g, layer, label_values)
    prob = probabilities(g, fold(layer, scores), 1)
    if g.inference:  # A runtime's Softmax may give 0 for a probability that is just above the floor.
        own_log = g.GatherElements(g.LogSoftmax(fold(layer, scores), axis=1), labels, axis=1)
        floored_log = g.Max(own_log, math.log(FLT_MIN))
    else:
        own = g.GatherElements(prob, labels, axis=1)
        floored_log = g.Log(g.Where(own < FLT_MIN, FLT_MIN, own))
    losses = g.Where(counted, -floored_log, 0.0)
    divisor = loss_divisor(g, layer, counted)

    def backward(weight: Value) -> list[Value]:
        one_hot = g.Equal(class_indices(g, layer), labels).cast()
        return [(g.Where(counted, prob - one_hot, 0.0) * (weight / divisor)).reshape(layer.shapes[0])]

    return [total(losses) / divisor], backward
