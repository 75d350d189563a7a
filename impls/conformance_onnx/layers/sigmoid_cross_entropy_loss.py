from conformance.layers.bvlc.sigmoid_cross_entropy_loss import SigmoidCrossEntropyLoss
from conformance_onnx.graph import Graph, Value
from conformance_onnx.layers import Pass
from conformance_onnx.layers._losses import total
from conformance_onnx.layers.lstm_unit import sigmoid


def build(g: Graph, layer: SigmoidCrossEntropyLoss, logits: Value, target_values: Value) -> Pass:
    targets = target_values.reshape(layer.shapes[0])
    divisor: Value | float = float(layer.divisor(layer.positions))
    counted = None
    if layer.ignore_label is not None:
        counted = ~g.Equal(g.Sign(targets) * g.Floor(g.Abs(targets)), float(layer.ignore_label))
        if layer.normalization == "VALID":
            divisor = g.Max(total(counted), 1.0)

    def masked(values: Value) -> Value:
        return values if counted is None else g.Where(counted, values, 0.0)

    positive = (logits >= 0.0).cast()
    losses = g.Log(1.0 + g.Exp(logits - 2.0 * logits * positive)) - logits * (targets - positive)
    return [total(masked(losses)) / divisor], lambda weight: [masked(sigmoid(g, logits) - targets) * (weight / divisor)]
