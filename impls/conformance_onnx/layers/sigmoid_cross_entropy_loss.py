from conformance.layers.bvlc.sigmoid_cross_entropy_loss import SigmoidCrossEntropyLoss
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._losses import loss_divisor, total
from conformance_onnx.layers._neuron import logistic


def build(g: Graph, layer: SigmoidCrossEntropyLoss, logits: Value, target_values: Value) -> Pass:
    targets = target_values.reshape(layer.shapes[0])
    counted = None
    if layer.ignore_label is not None:
        truncated = g.Sign(targets) * g.Floor(g.Abs(targets))
        counted = ~g.Equal(truncated, float(layer.ignore_label))
    divisor = loss_divisor(g, layer, counted)

    def masked(values: Value) -> Value:
        return values if counted is None else g.Where(counted, values, 0.0)

    positive = (logits >= 0.0).cast()
    losses = g.Log(1.0 + g.Exp(logits - 2.0 * logits * positive)) - logits * (targets - positive)

    def backward(weight: Value) -> list[Value]:
        return [masked(logistic(g, logits) - targets) * (weight / divisor)]

    return [total(masked(losses)) / divisor], backward
